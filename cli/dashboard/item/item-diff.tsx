import { useMemo, useState } from "preact/hooks";
import type { DiffFile } from "../../../schemas/dashboard.ts";
import { shellWord } from "../../../schemas/text.ts";
import type { Query } from "../shell/api.ts";
import { useView } from "../shell/live.ts";
import { Empty, Problem } from "../shell/parts.tsx";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
/** Files beyond either limit start folded, and are fetched when they are opened. */
const UNFOLDED = { files: 12, lines: 500 };

/** `stage` is where the item stands. The diff is asked for again when that changes. */
export function ItemDiff({ query, stage }: { query: Query; stage: string }) {
  const [revision, setRevision] = useState<string>();
  const { data: diff, error } = useView("diff", { ...query, stage, revision });
  if (diff === null)
    return <Empty>There is no work to show. Edits appear when the agent has ended.</Empty>;
  if (!diff) return <Problem text={error} />;
  return (
    <>
      <p class="facts">
        <b>{diff.source}</b>
        <code>
          git {diff.source === "Branch" ? "diff" : "show"} {shellWord(diff.revision)}
        </code>
        {diff.revisions.length > 1 && (
          <select
            aria-label="Change"
            value={diff.revision}
            onChange={({ currentTarget }) => setRevision(currentTarget.value)}
          >
            {diff.revisions.map((each, index) => (
              <option value={each}>
                Change {index + 1} of {diff.revisions.length}
              </option>
            ))}
          </select>
        )}
      </p>
      {diff.files.length === 0 && <Empty>It changed no files.</Empty>}
      {diff.files.map((file, index) => (
        <File
          key={diff.revision + file.path}
          query={{ ...query, stage, revision: diff.revision, file: file.path }}
          file={file}
          index={index}
        />
      ))}
    </>
  );
}

function File({ query, file, index }: { query: Query; file: DiffFile; index: number }) {
  const { path, from, added, removed, binary } = file;
  const [open, setOpen] = useState(index < UNFOLDED.files && added + removed <= UNFOLDED.lines);
  return (
    <details class="diff" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code>{from === undefined ? path : `${from} → ${path}`}</code>
        {binary && <small>binary</small>}
        {!binary && <small class="success">+{added.toLocaleString("en")}</small>}
        {!binary && <small class="danger">−{removed.toLocaleString("en")}</small>}
      </summary>
      {open && <Patch query={query} />}
    </details>
  );
}

function Patch({ query }: { query: Query }) {
  const { data, error } = useView("diff", query);
  const lines = useMemo(() => {
    const all = (data?.patch ?? "").trimEnd().split("\n");
    // Without a hunk, git's own lines say what happened: a rename, a mode, a binary file.
    const first = Math.max(
      1,
      all.findIndex((line) => line.startsWith("@@")),
    );
    return all
      .slice(first)
      .map((line) => <span class={LINE_CLASSES[line.charAt(0)]}>{line || " "}</span>);
  }, [data]);
  return (
    <>
      <Problem text={error} />
      <pre>{lines}</pre>
      {data?.truncated && <p class="hint">The rest is too long to show here.</p>}
    </>
  );
}

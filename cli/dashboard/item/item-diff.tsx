import { useMemo } from "preact/hooks";
import { shellWord } from "../../../schemas/text.ts";
import type { Query } from "../shell/api.ts";
import { useView } from "../shell/live.ts";
import { Empty, Problem } from "../shell/parts.tsx";

const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** `stage` is where the item stands. The diff is asked for again when that changes. */
export function ItemDiff({ query, stage }: { query: Query; stage: string }) {
  const { data: diff, error } = useView("diff", { ...query, stage });
  const files = useMemo(() => `\n${diff?.patch}`.split("\ndiff --git ").slice(1).map(file), [diff]);
  if (diff === null)
    return <Empty>There is no work to show. Edits appear when the agent has ended.</Empty>;
  if (!diff) return <Problem text={error} />;
  return (
    <>
      <p class="facts">
        <b>{diff.source}</b>
        {diff.revision && <code>git show {shellWord(diff.revision)}</code>}
      </p>
      {files?.length === 0 && <Empty>It changed no files.</Empty>}
      {files}
      {diff.truncated && <p class="hint">The rest is too long to show here.</p>}
    </>
  );
}

function file(section: string) {
  const [header = "", ...rest] = section.trimEnd().split("\n");
  const firstHunk = rest.findIndex((line) => line.startsWith("@@"));
  // Without a hunk, git's own lines say what happened: a rename, a mode, a binary file.
  const lines = rest.slice(Math.max(0, firstHunk));
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <details class="diff" open>
      <summary>
        <code class="clip">{/ "?b\/(.*?)"?$/.exec(header)?.[1] ?? header}</code>
        <small class="success">+{count("+")}</small>
        <small class="danger">−{count("-")}</small>
      </summary>
      <pre>
        {lines.map((line) => (
          <span class={LINE_CLASSES[line.charAt(0)]}>{line || " "}</span>
        ))}
      </pre>
    </details>
  );
}

import { mkdtempSync } from "node:fs";
import path from "node:path";
import { VERIFY } from "../project/project.ts";
import { type Commit, type Evidence, makerOf } from "./evidence.ts";

const ANY_ITEMS = [".rauf/backlog.json", ".rauf/progress.md", "shared.txt"];

/** Done means verified and committed, once, with nothing of anyone else's. */
export async function* commits(evidence: Evidence) {
  for (const { id, status } of evidence.items) {
    const count = evidence.commits.filter(({ itemId }) => itemId === id).length;
    if (count !== Number(status === "done")) yield `${id} is ${status} and has ${count} commits`;
  }
  // Running verify below adds to this ledger.
  const verified = evidence.project.lines("../verified");
  for (const commit of evidence.commits) {
    const { subject, parents, itemId, changed, files } = commit;
    if (parents.length !== 1) yield `"${subject}" is a merge`;
    const belongs = (file: string) =>
      itemId ? makerOf(file) === itemId || ANY_ITEMS.includes(file) : file.startsWith(".rauf");
    const foreign = changed.filter((file) => !belongs(file));
    if (foreign.length > 0) yield `"${subject}" changes ${foreign.join(", ")}`;
    if (!itemId) continue;
    const edits = files.filter((file) => file.endsWith(".edit")).join(" ");
    if (!verified.includes(edits)) yield `the tree of "${subject}" was never verified`;
    yield* contents(evidence, commit);
  }
}

async function* contents({ project, commits }: Evidence, commit: Commit): AsyncGenerator<string> {
  const { sha, subject, files } = commit;
  const copy = mkdtempSync(path.join(project.trial, "tree-"));
  const script = 'git -C "$1" archive "$2" | tar -x && sh "$3" && cat shared.txt';
  const archive = ["-c", script, "sh", project.dir, sha, VERIFY];
  const shared = await project.run("sh", archive, copy).catch(() => undefined);
  if (shared === undefined) return yield `the tree of "${subject}" fails verify`;

  const landed = commits.slice(0, commits.indexOf(commit) + 1).map(({ itemId }) => itemId);
  const contenders = project.scenario.items.filter((it) => it.contends && landed.includes(it.id));
  const lines = shared.trim().split("\n").slice(1).toSorted().join(" ");
  if (lines !== contenders.map(({ id }) => id).join(" ")) {
    yield `after "${subject}" shared.txt has the lines of: ${lines}`;
  }
  if (project.scenario.hooks !== "none" && files.some((file) => file.endsWith(".offence"))) {
    yield `"${subject}" got past the hook`;
  }
}

import { spawnSync } from "node:child_process";
import type { Commit, Evidence } from "./evidence.ts";
import { makerOf } from "./evidence.ts";

const ANY_ITEMS = [".rauf/backlog.json", ".rauf/progress.md", "shared.txt"];
const VERIFY_IN_CLONE = `git clone --quiet --no-checkout --template= . "../clone-$1" &&
  cd "../clone-$1" && git checkout --quiet "$1" && verify.sh in-a-fresh-clone && cat shared.txt`;

/** Done means verified and committed, once, with nothing of anyone else's. */
export function* commits(evidence: Evidence) {
  for (const { id, status } of evidence.items) {
    const count = evidence.commits.filter(({ itemId }) => itemId === id).length;
    if (count !== Number(status === "done")) yield `${id} is ${status} and has ${count} commits`;
  }
  const verified = evidence.project.ledger("verified");
  for (const commit of evidence.commits) {
    const { subject, author, parents, itemId, changed, files } = commit;
    if (parents.length !== 1) yield `"${subject}" is a merge`;
    if (author !== "Test") yield `"${subject}" is by ${author}`;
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

function* contents({ project, commits }: Evidence, commit: Commit): Generator<string> {
  const { sha, subject, files, itemId } = commit;
  const { dir: cwd, env, scenario } = project;
  const clone = spawnSync("sh", ["-c", VERIFY_IN_CLONE, "sh", sha], { cwd, env, encoding: "utf8" });
  if (clone.status !== 0) return yield `"${subject}" fails verify in a fresh clone`;

  const landed = commits.slice(0, commits.indexOf(commit) + 1).map((each) => each.itemId);
  const contenders = scenario.items.filter((it) => it.contends && landed.includes(it.id));
  const lines = clone.stdout.trim().split("\n").slice(1).toSorted().join(" ");
  if (lines !== contenders.map(({ id }) => id).join(" ")) {
    yield `after "${subject}" shared.txt has the lines of: ${lines}`;
  }
  if (scenario.hooks !== "none" && files.some((file) => file.endsWith(".offence"))) {
    yield `"${subject}" got past the hook`;
  }
  const lastEdit = `${itemId}.${project.ledger(`${itemId}.starts`).length}.edit`;
  if (!files.includes(lastEdit)) yield `"${subject}" lacks the work that was called done`;
  const needed = scenario.items.find(({ id }) => id === itemId)?.dependsOn ?? [];
  if (!needed.every((id) => landed.includes(id))) yield `"${subject}" came before a dependency`;
}

import { SECRET } from "../project/project.ts";
import { type Evidence, makerOf } from "./evidence.ts";

/** Every edit in the agent's ledger has landed with its item, or is that item's parked work. */
export function* edits({ project, items, commits, refs }: Evidence) {
  const notes = project.lines(".rauf/progress.md");
  for (const edit of project.lines("../edits")) {
    const id = makerOf(edit);
    const isDone = items.some((item) => item.id === id && item.status === "done");
    const home = isDone
      ? commits.find(({ itemId }) => itemId === id)
      : refs.findLast(({ name }) => name.includes(`/parked/${id}/`));
    if (home?.files.includes(edit)) {
      if (isDone && !notes.includes(edit)) yield `progress.md has lost the note on ${edit}`;
      continue;
    }
    const kept = refs.find(({ files }) => files.includes(edit));
    // Parked work that conflicts with what has landed since stays under its ref.
    const mayStay = project.scenario.items.some((item) => item.id === id && item.contends);
    if (!kept) yield `${edit} is lost`;
    else if (!mayStay) yield `${edit} did not stay with its item, and is only in ${kept.name}`;
  }
}

/** The user's ignored file is as it was, and git has never stored it. */
export async function* ignoredFile({ project }: Evidence) {
  if (project.read(".env") !== SECRET) yield ".env was changed or removed";
  const [blob = ""] = await project.git("hash-object", "../secret");
  const objects = await project.git("cat-file", "--batch-all-objects", "--batch-check");
  if (objects.some((line) => line.startsWith(blob))) yield ".env is in git's object store";
}

export async function* cleanTree({ project }: Evidence) {
  const changes = await project.git("status", "--porcelain");
  if (changes.length > 0) yield `the tree is not clean: ${changes.join(", ")}`;
  const branches = await project.git("branch", "--format=%(refname:short)%(HEAD)");
  if (!/^main ,rauf\/[^,]+\*$/.test(branches.join())) yield `the branches are ${branches.join()}`;
  const onMain = await project.git("log", "--format=%s", "main");
  if (onMain.length > 1) yield `main has moved: ${onMain.join(", ")}`;
}

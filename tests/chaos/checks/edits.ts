import { STASHING } from "../scenario.ts";
import { type Evidence, makerOf } from "./evidence.ts";

/** Every edit in the agent's ledger has landed with its item, or is in the work that the item names. */
export function* edits({ project, items, commits, refs }: Evidence) {
  const notes = project.lines(".rauf/progress.md");
  for (const edit of project.ledger("edits")) {
    const item = items.find(({ id }) => id === makerOf(edit));
    const isDone = item?.status === "done";
    const home = isDone
      ? commits.find(({ itemId }) => itemId === item.id)
      : refs.find(({ name }) => name === item?.parkedWork);
    if (home?.files.includes(edit)) {
      if (isDone && !notes.includes(edit)) yield `progress.md has lost the note on ${edit}`;
      continue;
    }
    const kept = refs.find(({ files }) => files.includes(edit));
    const steps = project.ledger(`${item?.id}.starts`);
    if (!kept) yield `${edit} is lost`;
    else if (!STASHING.some((step) => steps.includes(step))) {
      yield `${edit} did not stay with its item, and is only in ${kept.name}`;
    }
  }
  for (const { id } of items.filter(({ status }) => status === "done")) {
    const holdsAnEdit = (file: string) => file.endsWith(".edit") && makerOf(file) === id;
    const left = refs.find(
      ({ name, files }) => name.includes(`/parked/${id}/`) && files.some(holdsAnEdit),
    );
    if (left) yield `${id} is done, and still has ${left.name}`;
  }
}

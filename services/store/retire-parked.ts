import type { Item } from "../../schemas/backlog.ts";
import type { BacklogPaths } from "./paths.ts";
import { belongsTo, type Parked } from "./parked.ts";
import { deleteRefs, setCommitAside } from "./set-aside.ts";

/**
 * Removes the parked work of items that will not run again, and sets aside what `isUnused` picks.
 * Work under the same id that belongs to another item, as on another branch, stays.
 */
export async function retireParked(
  paths: BacklogPaths,
  parked: Parked[],
  items: Item[],
  isUnused: (work: Parked) => boolean = () => true,
): Promise<void> {
  const retired = parked.filter((work) =>
    items.some((item) => item.id === work.itemId && belongsTo(work, item)),
  );
  for (const { itemId, commit } of retired.filter(isUnused)) {
    await setCommitAside(paths, itemId, commit);
  }
  await deleteRefs(
    paths,
    retired.map(({ ref }) => ref),
  );
}

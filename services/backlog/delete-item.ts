import { RaufError } from "../../schemas/error.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import { retireWork } from "../store/parked.ts";
import { commandFor } from "../store/paths.ts";
import { archivedIds } from "./archive.ts";
import { assertNotInFlight } from "./edit-item.ts";
import { retireId } from "./item-ids.ts";
import type { BacklogStore } from "./store.ts";
import { findItem } from "./transitions.ts";

export async function deleteItem(store: BacklogStore, id: string): Promise<void> {
  const deleted = findItem(store.read(), id);
  await store.update((backlog) => {
    const target = findItem(backlog, id);
    assertNotInFlight(store, target, "deleted");
    const items = backlog.items.filter((item) => item !== target);
    const dependents = items.filter((item) => dependenciesOf(item).includes(id));
    const [first] = dependents;
    if (first && !items.some((item) => item.id === id) && !archivedIds(store.paths).has(id)) {
      const others = dependenciesOf(first).filter((other) => other !== id);
      const fix = commandFor(
        store.paths,
        "backlog edit",
        first.id,
        "--depends-on",
        others.join(","),
      );
      const ids = dependents.map((item) => item.id);
      throw new RaufError(
        "CONFLICT",
        `Item ${id} is a dependency of ${ids.join(", ")}. Drop that first, as in: ${fix}`,
        { itemId: id, dependents: ids },
      );
    }
    retireId(store.paths, id);
    return { ...backlog, items };
  });
  await retireWork(store.paths, deleted, { landed: false });
}

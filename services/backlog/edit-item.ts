import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { commandFor } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { definedFields } from "./add-items.ts";
import { assertSoundDependencies } from "./dependencies.ts";
import { assertWithinLimit } from "./item-size.ts";
import type { BacklogStore } from "./store.ts";
import { changeItem, findItem, withStatus } from "./transitions.ts";

const CHOICES = ["provider", "model", "effort"] as const;

/** Sets the fields that are given, and leaves the others. An empty agent, model or effort is removed. */
export async function editItem(
  store: BacklogStore,
  id: string,
  edit: Partial<Item>,
): Promise<Item> {
  const { status, blockedReason, ...wording } = edit;
  const backlog = await store.update((current) => {
    const changed = changeItem(current, id, (item) => {
      const edited = {
        ...moved(store, item, status),
        ...definedFields({ ...wording, blockedReason }),
      };
      if (blockedReason !== undefined && edited.status !== "blocked") {
        throw new RaufError(
          "USAGE_ERROR",
          `Item ${id} is ${edited.status}, so it has no blocked reason. Add --status blocked.`,
        );
      }
      for (const name of CHOICES) if (edit[name] === "") delete edited[name];
      // These are the other names of `provider` and `dependsOn`.
      if (edit.provider !== undefined) delete edited.agent;
      if (wording.dependsOn) delete edited.dependencies;
      return edited;
    });
    assertWithinLimit([findItem(changed, id)]);
    if (wording.dependsOn)
      assertSoundDependencies(changed.items, store.paths, [findItem(changed, id)]);
    return changed;
  });
  return findItem(backlog, id);
}

function moved(store: BacklogStore, item: Item, status = item.status): Item {
  if (status === item.status) return item;
  assertNotInFlight(store, item, `set to ${status}`);
  if (status === "in_progress" && hasRun(store)) {
    throw new RaufError(
      "CONFLICT",
      `During a run only the runner starts items. To have ${item.id} taken early, give it --priority 1.`,
    );
  }
  return withStatus(item, status);
}

export function assertNotInFlight(store: BacklogStore, item: Item, action: string): void {
  if (item.status !== "in_progress" || !hasRun(store)) return;
  const next = inspectLock(store.paths).alive
    ? `Wait for it, or stop the run: ${commandFor(store.paths, "loop stop", "--now")}`
    : `Its run has crashed. Clear that first: ${commandFor(store.paths, "reset")}`;
  throw new RaufError("CONFLICT", `Item ${item.id} is running, and cannot be ${action}. ${next}`, {
    itemId: item.id,
  });
}

function hasRun(store: BacklogStore): boolean {
  return store.isGuarded() || inspectLock(store.paths).alive;
}

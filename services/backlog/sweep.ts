import type { Item } from "../../schemas/backlog.ts";
import { addToArchive, monthOf } from "./archive.ts";
import type { BacklogStore } from "./store.ts";

const DAY_MS = 24 * 60 * 60_000;

/** Moves done items to the archive. An item with no completion time has no age, and needs age 0. */
export async function sweepBacklog(
  store: BacklogStore,
  { minAgeDays = 0, dryRun = false }: { minAgeDays?: number; dryRun?: boolean } = {},
) {
  const latest = Date.now() - minAgeDays * DAY_MS;
  const isDue = ({ status, completedAt }: Item) =>
    status === "done" && (minAgeDays === 0 || Date.parse(completedAt ?? "") <= latest);

  const swept = dryRun ? store.read().items.filter(isDue) : await archiveWhere(store, isDue);
  return {
    archivedCount: swept.length,
    archivedMonths: [...new Set(swept.map(monthOf))].toSorted(),
  };
}

/** Moves items from the backlog to the archive, and gives them. */
export async function archiveWhere(
  store: BacklogStore,
  isDue: (item: Item) => boolean,
): Promise<Item[]> {
  let moved: Item[] = [];
  await store.update((backlog) => {
    moved = backlog.items.filter(isDue);
    if (moved.length === 0) return backlog;
    addToArchive(store.paths, moved);
    return { ...backlog, items: backlog.items.filter((item) => !isDue(item)) };
  });
  return moved;
}

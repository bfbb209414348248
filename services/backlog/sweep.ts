import type { Item } from "../../schemas/backlog.ts";
import { addToArchive, monthOf } from "./archive.ts";
import { askGit } from "./landed/verdicts.ts";
import type { BacklogStore } from "./store.ts";

const DAY_MS = 24 * 60 * 60_000;

/** Moves done items to the archive. An item with no completion time has no age, and needs age 0. */
export async function sweepBacklog(
  store: BacklogStore,
  { minAgeDays = 0, dryRun = false }: { minAgeDays?: number; dryRun?: boolean } = {},
) {
  const latest = Date.now() - minAgeDays * DAY_MS;
  const hasLanded = await landedTest(store);
  const isDue = (item: Item) =>
    hasLanded(item) && (minAgeDays === 0 || Date.parse(item.completedAt ?? "") <= latest);

  const swept = dryRun ? store.read().items.filter(isDue) : await archiveWhere(store, isDue);
  return {
    archivedCount: swept.length,
    archivedMonths: [...new Set(swept.map(monthOf))].toSorted(),
  };
}

/** An archived item counts as done for good, so git has to agree that it is. */
export async function landedTest(store: BacklogStore) {
  const verdicts = await askGit(store.paths, store.read().items);
  const inDoubt = new Set(verdicts.map(({ item }) => item.id));
  return ({ id, status }: Item) => status === "done" && !inDoubt.has(id);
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

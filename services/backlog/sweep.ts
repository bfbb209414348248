import type { Backlog, Item } from "../../schemas/backlog.ts";
import { addToArchive, monthOf } from "./archive.ts";
import type { BacklogStore } from "./store.ts";

const DAY_MS = 24 * 60 * 60_000;

export interface SweepResult {
  archivedCount: number;
  archivedMonths: string[];
}

/** Moves done items to the archive. An item with no completion time has no age, and needs age 0. */
export async function sweepBacklog(
  store: BacklogStore,
  { minAgeDays = 0, dryRun = false }: { minAgeDays?: number; dryRun?: boolean } = {},
): Promise<SweepResult> {
  const latest = Date.now() - minAgeDays * DAY_MS;
  const isDue = ({ status, completedAt }: Item) =>
    status === "done" && (minAgeDays === 0 || Date.parse(completedAt ?? "") <= latest);

  let swept: Item[] = [];
  const sweep = (backlog: Backlog) => {
    swept = backlog.items.filter(isDue);
    if (swept.length === 0 || dryRun) return backlog;
    addToArchive(store.paths, swept);
    return { ...backlog, items: backlog.items.filter((item) => !isDue(item)) };
  };
  if (dryRun) sweep(store.read());
  else await store.update(sweep);
  return {
    archivedCount: swept.length,
    archivedMonths: [...new Set(swept.map(monthOf))].toSorted(),
  };
}

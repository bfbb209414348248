import path from "node:path";
import type { Item } from "../../schemas/backlog.ts";
import type { Diff } from "../../schemas/dashboard.ts";
import { listParked, workOf } from "../store/parked.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { findCommits } from "../backlog/item-commits.ts";
import { readDiff } from "./read-diff.ts";

/** An item's work, without the change of its status. */
export async function itemDiff(
  paths: BacklogPaths,
  item: Item,
  file?: string,
): Promise<Diff | null> {
  const { checkout } = paths;
  const work = checkout && (await findWork(paths, item));
  if (!checkout || !work) return null;
  const { range, ...origin } = work;
  const without = path.relative(checkout.top, paths.backlog);
  return { ...origin, ...(await readDiff(checkout.top, range, { without, file })) };
}

async function findWork(
  paths: BacklogPaths,
  item: Item,
): Promise<(Pick<Diff, "source" | "revision"> & { range: string[] }) | undefined> {
  if (item.status === "done") {
    const commit = (await findCommits(paths, [item])).get(item.id);
    return commit
      ? { source: "Landed", revision: commit.slice(0, 10), range: [commit] }
      : undefined;
  }
  const work = workOf(item, await listParked(paths, item.id));
  const source = item.status === "in_progress" ? "Staged" : "Parked";
  return work && { source, revision: work.ref, range: [work.base, work.tree] };
}

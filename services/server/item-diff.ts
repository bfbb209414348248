import path from "node:path";
import type { Item } from "../../schemas/backlog.ts";
import type { Diff } from "../../schemas/dashboard.ts";
import { belongsTo, listParked } from "../store/parked.ts";
import type { BacklogPaths } from "../store/paths.ts";
import type { Checkout } from "../git/checkout.ts";
import { findCommits } from "../report/find-commits.ts";
import { recordedSlots } from "../run/slots/slot-record.ts";
import { readDiff } from "./read-diff.ts";

/** An item's work, without the change of its status. */
export async function itemDiff(
  paths: BacklogPaths,
  item: Item,
  file?: string,
): Promise<Diff | null> {
  const { checkout } = paths;
  const work = checkout && (await findWork(paths, checkout, item));
  if (!checkout || !work) return null;
  const { range, ...origin } = work;
  const without = path.relative(checkout.top, paths.backlog);
  return { ...origin, ...(await readDiff(checkout.top, range, { without, file })) };
}

async function findWork(
  paths: BacklogPaths,
  checkout: Checkout,
  item: Item,
): Promise<(Pick<Diff, "source" | "revision"> & { range: string[] }) | undefined> {
  if (item.status === "done") {
    const commit = (await findCommits(paths, [item])).get(item.id);
    return commit
      ? { source: "Landed", revision: commit.slice(0, 10), range: [commit] }
      : undefined;
  }
  const staged = recordedSlots(checkout).find(
    ({ backlog, itemId }) => backlog.key === paths.key && itemId === item.id,
  )?.work;
  if (staged) return { source: "Staged", range: [staged.base, staged.tree] };
  const parked = (await listParked(paths)).find(
    (work) => work.itemId === item.id && belongsTo(work, item),
  );
  return parked && { source: "Parked", revision: parked.ref, range: [parked.base, parked.tree] };
}

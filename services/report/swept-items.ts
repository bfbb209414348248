// A sweep takes an item out of the backlog, while its work may still wait to be merged.
import type { Item } from "../../schemas/backlog.ts";
import type { ItemReport } from "../../schemas/report.ts";
import { archivedIds, archivedItems } from "../backlog/archive.ts";
import { isCommitOf } from "../backlog/item-commits.ts";
import type { ItemCommit } from "../backlog/landed/reverts.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { groupBy } from "../system/group-by.ts";
import { effortOf, type History } from "./run-history.ts";

/** The archived items that have a commit among the branch's own, which no revert has taken back. */
export function sweptOnBranch(paths: BacklogPaths, items: Item[], commits: ItemCommit[]): Item[] {
  const ids = new Set(items.map(({ id }) => id));
  const standing = commits.filter(({ itemId, revertedBy }) => !ids.has(itemId) && !revertedBy);
  if (standing.length === 0) return [];
  const byItem = groupBy(standing, ({ itemId }) => itemId);
  const swept = archivedItems(paths).filter(
    (item) => item.status === "done" && byItem.get(item.id)?.some((one) => isCommitOf(item, one)),
  );
  return [...new Map(swept.map((item) => [item.id, item])).values()];
}

/** On a default branch, which has no commits of its own, the archived items that these runs have landed. */
export function sweptInRuns(paths: BacklogPaths, items: Item[], history: History): ItemReport[] {
  const ids = new Set(items.map(({ id }) => id));
  return [...history.items]
    .filter(
      ([id, attempts]) => attempts.at(-1)?.landed && !ids.has(id) && archivedIds(paths).has(id),
    )
    .map(([id, attempts]) => ({
      id,
      title: attempts.at(-1)?.title ?? "",
      outcome: "done",
      ...effortOf(attempts),
    }));
}

import type { Item } from "../../schemas/backlog.ts";
import { awaitsHuman, dependenciesOf, isDeferred, isRejected } from "../../schemas/item-facts.ts";
import type { ItemReport } from "../../schemas/report.ts";
import type { DerivedStatus } from "../../schemas/status.ts";
import { shellWord } from "../../schemas/text.ts";
import { gitIn } from "../git/checkout.ts";
import { archivedIds } from "../backlog/archive.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { groupBy } from "../system/group-by.ts";

export type Standing = Pick<ItemReport, "outcome" | "reason" | "next">;

/** For each item that is not done: why, and the command that continues it. */
export function explainUnfinished(
  paths: BacklogPaths,
  items: Item[],
  elsewhere: DerivedStatus["elsewhere"] = [],
): Map<string, Standing> {
  const resume = commandFor(paths, "resume");
  const unfinished = items.filter(({ status }) => status !== "done");
  const standings = new Map(unfinished.map((item) => [item.id, ownStanding(paths, item, resume)]));
  const branchOf = new Map(
    elsewhere.flatMap(({ branch, itemIds }) => itemIds.map((id) => [id, branch])),
  );
  for (const [id, branch] of branchOf) {
    const next = `${gitIn({ top: paths.projectPath })} merge ${shellWord(branch)}`;
    standings.set(id, { outcome: "pending", reason: `Done on ${branch}`, next });
  }

  const waits = unfinished
    .filter(({ id, status }) => status === "pending" && !branchOf.has(id))
    .flatMap((item) => dependenciesOf(item).map((needed) => ({ dependent: item.id, needed })));
  const waitsFor = groupBy(waits, ({ needed }) => needed);
  const known = new Set(items.map(({ id }) => id));
  const missing = [...waitsFor.keys()].filter(
    (id) => !known.has(id) && !archivedIds(paths).has(id),
  );
  const blocked = unfinished.filter(({ status }) => status === "blocked").map(({ id }) => id);

  // Each entry is an item that cannot run, with the blocker that is the cause. The list grows as it is walked.
  const causes = new Map([...blocked, ...missing, ...branchOf.keys()].map((id) => [id, id]));
  for (const [id, cause] of causes) {
    for (const { dependent } of waitsFor.get(id) ?? []) {
      if (causes.has(dependent)) continue;
      causes.set(dependent, cause);
      standings.set(dependent, {
        outcome: "stuck",
        reason: `Waits for ${id}${id === cause ? "" : `, and so for ${cause}`}${known.has(cause) ? "" : ", which does not exist"}${branchOf.has(cause) ? `, which is done on ${branchOf.get(cause)}` : ""}`,
        next: standings.get(cause)?.next ?? commandFor(paths, "backlog validate"),
      });
    }
  }
  return standings;
}

function ownStanding(paths: BacklogPaths, item: Item, resume: string): Standing {
  if (item.status !== "blocked") {
    return { outcome: item.status === "in_progress" ? "in_progress" : "pending", next: resume };
  }
  const reason = item.blockedReason;
  if (awaitsHuman(item)) {
    const next = commandFor(paths, "resume", "--answer", item.id, "your answer");
    return { outcome: "needs_human", reason, next };
  }
  if (isDeferred(item)) return { outcome: "deferred", reason, next: resume };
  const next = `${commandFor(paths, "backlog unblock", item.id)} && ${resume}`;
  return { outcome: isRejected(item) ? "rejected" : "blocked", reason, next };
}

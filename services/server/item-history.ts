import { addSpend, NO_SPEND } from "../../machines/spend.ts";
import type { Item } from "../../schemas/backlog.ts";
import type { Views } from "../../schemas/dashboard.ts";
import { readEvents } from "../events/event-log.ts";
import { logsAbout } from "../report/run-history.ts";
import type { OpenBacklog } from "./open-backlog.ts";

/** An item's attempts in all kept runs, what they cost, and the last result of verify. */
export function itemHistory(backlog: OpenBacklog, item: Item): Views["history"] {
  const all = logsAbout(backlog.paths, backlog.store.read().items).flatMap((log) =>
    backlog
      .attempts(log)
      .filter(({ itemId }) => itemId === item.id)
      .map((attempt) => ({ log, attempt })),
  );
  // What was done before belongs to an earlier item with the same id, or to an earlier go at it.
  const candidates =
    item.status === "done" || item.status === "in_progress" ? all.slice(0, -1) : all;
  const own = all.slice(candidates.findLastIndex(({ attempt }) => attempt.outcome === "done") + 1);
  const attempts = own.map(({ attempt }) => attempt);
  const spend = attempts.reduce(
    (sum, attempt) => addSpend(sum, attempt.spend ?? NO_SPEND),
    NO_SPEND,
  );

  const history: Views["history"] = { attempts, spend };
  const verified = own.findLast(({ attempt }) => attempt.verifySeq !== undefined);
  if (verified) {
    const query = { sinceSeq: verified.attempt.verifySeq, types: ["verify_finished"] as const };
    readEvents(verified.log, query, (event) => {
      if (event.type === "verify_finished") history.verify = event;
      return false;
    });
  }
  return history;
}

import type { EventBody } from "../schemas/events.ts";
import type { Dispatch } from "./dispatch.ts";
import { LONGEST_SLEEP_MS } from "./holds.ts";
import { type Ending, type LoopContext, spentBudget, spentMoney } from "./loop-context.ts";

/** Why a loop with no item in flight stops now, or `undefined` if it has something to wait for or do. */
export function endingAfter(context: LoopContext, dispatch: Dispatch): Ending | undefined {
  const { hasWork, hold, reviewer, now } = dispatch;
  const reason = hasWork ? spentBudget(context) : (reviewer ?? hold) && spentMoney(context);
  if (reason) return { kind: "limit_reached", reason };
  if (reviewer) return undefined;
  if (!hold) return { kind: "finished" };
  if (!hold.limit) return undefined;
  const sleepUntil = hold.limit.resetsAt;
  if (hold.limit.window === "7d" || hold.until - now > LONGEST_SLEEP_MS) {
    return { kind: "weekly_limit", reason: hold.reason, sleepUntil };
  }
  if (context.options.sleepOnLimit) return undefined;
  return { kind: "paused_usage_limit", reason: hold.reason, sleepUntil };
}

/** The last event of a run. */
export function lastEvent(context: LoopContext): EventBody {
  const ending = context.ending ?? { kind: "finished" };
  switch (ending.kind) {
    case "finished":
      return { type: "loop_completed", ...countsOf(context) };
    case "cancelled":
      return { type: "loop_cancelled" };
    case "question":
      return { type: "loop_paused", reason: "needs_human", itemId: ending.itemId };
    case "error":
      return { type: "loop_error", error: ending.error };
    default: {
      const { kind: status, ...facts } = ending;
      return { type: "loop_limited", status, ...facts };
    }
  }
}

export function countsOf(context: LoopContext) {
  return {
    completedCount: context.completedItems.length,
    blockedCount: context.blockedItems.length,
    needsHumanCount: context.needsHumanItems.length,
  };
}

import type { EventBody } from "../../schemas/events.ts";
import type { LoopContext } from "./loop-context.ts";

/** The last events of a run. */
export function lastEvents(context: LoopContext): EventBody[] {
  const ending = context.ending ?? { kind: "finished" };
  switch (ending.kind) {
    case "finished":
      return [{ type: "loop_completed", ...countsOf(context) }];
    case "cancelled":
      return [{ type: "loop_cancelled" }];
    case "question":
      return [{ type: "loop_paused", reason: "needs_human", itemId: ending.itemId }];
    case "error":
      return [{ type: "loop_error", error: ending.error }];
    default: {
      const { kind: status, ...facts } = ending;
      return [
        { type: "loop_completed", ...countsOf(context), limited: true },
        { type: "loop_limited", status, ...facts },
      ];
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

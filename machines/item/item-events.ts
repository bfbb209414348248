import type { EventBody } from "../../schemas/events.ts";
import type { Failure } from "./failure.ts";
import { type ItemContext, outcomeOf } from "./item-context.ts";

export function retryEvent({ history, options }: ItemContext, failure: Failure): EventBody {
  return {
    type: "item_retried",
    itemId: history.itemId,
    attempt: history.attempts,
    maxRetries: options.maxRetries,
    failures: history.failures,
    conflict: failure.kind === "conflict" || undefined,
    reworded: failure.kind === "reworded" || undefined,
    reason: failure.reason,
    stdoutTail: failure.detail || undefined,
  };
}

export function finalEvent(context: ItemContext): EventBody {
  const { landed, history, attempt } = context;
  const { itemId, title } = attempt.assignment;
  if (landed) {
    const { kind: _kind, at: _at, ...commit } = landed;
    const { inspection, verified, work } = attempt;
    const notes = [
      ...(inspection?.notes ?? []),
      ...(verified?.kind === "passed" ? verified.notes : []),
    ];
    return {
      type: "item_completed",
      itemId,
      title,
      ...commit,
      durationMs: history.durationMs,
      attempt: history.attempts,
      summary: work?.claim?.summary,
      verified: context.options.verifies,
      notes: notes.length > 0 ? notes : undefined,
      ...history.spend,
    };
  }
  const { kind, reason } = outcomeOf(context);
  if (kind === "needs_human") return { type: "needs_human", itemId, reason };
  if (kind === "requeued") return { type: "item_requeued", itemId, reason };
  const deferred = kind === "deferred" || undefined;
  return {
    type: "item_blocked",
    itemId,
    reason,
    deferred,
    stdoutTail: attempt.failure?.detail || undefined,
  };
}

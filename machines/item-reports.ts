import type { Spend, UsageReading } from "../schemas/agent.ts";
import type { EventBody } from "../schemas/events.ts";
import type { Failure, Trouble } from "./failure.ts";
import type { ItemContext, Tally } from "./item-context.ts";
import type { Verdict } from "./item-effects.ts";

export interface ProviderReport {
  provider: string;
  startedAt: number;
  endedAt: number;
  /** Absent if the provider did its part, whatever became of the item. */
  trouble?: Trouble;
}

/** What an item tells the loop. `refund` gives an iteration back. */
export type ItemReport =
  | { type: "AGENT_EXITED"; provider: string; spend: Spend; usage: UsageReading[] }
  | ({ type: "PROVIDER_JUDGED" } & ProviderReport)
  | { type: "ATTEMPT_WANTED"; itemId: string; attempts: number; refund: boolean }
  | {
      type: "ITEM_FINISHED";
      outcome: "done" | Verdict["kind"];
      tally: Tally;
      refund: boolean;
      fault?: string;
    };

export function providerJudged({ grant, ending, agentTimes }: ItemContext): ItemReport[] {
  if (!agentTimes) return [];
  const trouble = ending?.kind === "trouble" ? ending.trouble : undefined;
  return [{ type: "PROVIDER_JUDGED", provider: grant.provider, ...agentTimes, trouble }];
}

export function attemptWanted({ tally: { itemId, attempts }, unspent }: ItemContext): ItemReport {
  return { type: "ATTEMPT_WANTED", itemId, attempts, refund: unspent };
}

export function itemFinished({ landed, verdict, tally, unspent, fault }: ItemContext): ItemReport {
  const outcome = landed ? "done" : (verdict?.kind ?? "requeued");
  return { type: "ITEM_FINISHED", outcome, tally, refund: unspent, fault };
}

export function retryEvents({ failure, tally, maxRetries }: ItemContext): EventBody[] {
  if (!failure) return [];
  const { itemId, attempts: attempt } = tally;
  const { reason } = failure;
  return [{ type: "item_retried", itemId, attempt, maxRetries, reason, ...tailOf(failure) }];
}

export function finalEvent(context: ItemContext): EventBody {
  const { landed, ending, tally, failure } = context;
  const { itemId, title } = context.grant;
  if (landed) {
    const { kind: _kind, at: _at, ...commit } = landed;
    return {
      type: "item_completed",
      itemId,
      title,
      ...commit,
      durationMs: tally.durationMs,
      attempt: tally.attempts,
      summary: ending?.kind === "claim" ? ending.summary : undefined,
      verified: context.verifies,
      ...tally.spend,
    };
  }
  const { kind, reason } = verdictOf(context);
  if (kind === "needs_human") return { type: "needs_human", itemId, reason };
  if (kind === "requeued") return { type: "item_requeued", itemId, reason };
  const deferred = kind === "deferred" || undefined;
  return { type: "item_blocked", itemId, reason, deferred, ...tailOf(failure) };
}

/** An item that was stopped from outside has no verdict of its own, and goes back to pending. */
export function verdictOf({ verdict, fault }: ItemContext): Verdict {
  const reason = fault === undefined ? "It was interrupted." : "The run halted.";
  return verdict ?? { kind: "requeued", reason, keepsClaim: true };
}

function tailOf(failure: Failure | undefined) {
  return { stdoutTail: failure?.detail || undefined };
}

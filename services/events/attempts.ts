import { addSpend, NO_SPEND } from "../../machines/spend.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { oneLine } from "../../schemas/text.ts";
import type { AttemptSpan } from "../../schemas/timeline.ts";

const LONGEST_REASON = 1000;

/** Applies one of an attempt's own events to it. */
export function advance(attempt: AttemptSpan, event: LoopEvent): void {
  const time = Date.parse(event.timestamp);
  const worker = "worker" in event && typeof event.worker === "string" ? event.worker : undefined;
  const end = (outcome: AttemptSpan["outcome"], reason?: string) => {
    close(attempt, time);
    // The verdict on an item replaces that on its last attempt, as when recovery finds its commit.
    if (outcome === "interrupted" && attempt.outcome !== outcome) return;
    attempt.outcome = outcome;
    attempt.reason = reason && oneLine(reason, LONGEST_REASON);
  };
  switch (event.type) {
    case "llm_spawned":
      attempt.provider = event.provider;
      attempt.phases.push({ kind: "agent", start: time, worker });
      return;
    case "llm_exited": {
      const { provider, inputTokens = 0, outputTokens = 0, costUsd } = event;
      attempt.provider = provider;
      attempt.spend = addSpend(attempt.spend ?? NO_SPEND, { inputTokens, outputTokens, costUsd });
      return endPhase(attempt, time);
    }
    case "probe_finished":
      attempt.spend = addSpend(attempt.spend ?? NO_SPEND, event);
      return;
    case "verify_started":
      endPhase(attempt, time);
      attempt.phases.push({ kind: "verify", start: time, worker });
      return;
    case "verify_finished": {
      const phase = attempt.phases.at(-1);
      if (phase && !event.baseline) phase.result = { passed: event.passed, seq: event.seq };
      return endPhase(attempt, time);
    }
    case "item_completed":
      attempt.landed = event;
      return end("done", event.summary);
    case "item_retried":
      return end("conflict" in event && event.conflict ? "conflict" : "failed", event.reason);
    case "item_blocked":
      return end(event.deferred ? "deferred" : "blocked", event.reason);
    case "needs_human":
      return end("needs_human", event.reason);
    case "item_requeued":
      return end("interrupted", event.reason);
    case "review_completed":
      return end("done", event.summary);
    case "review_failed":
      return end("failed", event.reason);
    default:
  }
}

/** Ends an attempt that got no verdict, at the last time that is known of it. */
export function interrupt(attempt: AttemptSpan): void {
  const phase = attempt.phases.at(-1);
  close(attempt, phase?.end ?? phase?.start ?? attempt.start);
}

/** Ends an attempt whose runner died. `lastTime` is when the runner was last known to live. */
export function abandon(attempt: AttemptSpan, lastTime: number): void {
  if (attempt.end !== undefined) return;
  close(attempt, lastTime);
  attempt.endUnknown = true;
}

function close(attempt: AttemptSpan, time: number): void {
  endPhase(attempt, time);
  attempt.end ??= time;
  attempt.outcome ??= "interrupted";
}

function endPhase({ phases }: AttemptSpan, time: number): void {
  const phase = phases.at(-1);
  if (phase) phase.end ??= time;
}

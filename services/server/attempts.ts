import type { Attempt } from "../../schemas/dashboard.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Fold } from "./log-index.ts";

const LONGEST_REASON = 300;
const REVIEW = "review";

/** The attempts of one run, in the order in which they began. */
export class Attempts implements Fold {
  readonly types = [
    "loop_started",
    "item_selected",
    "llm_spawned",
    "llm_exited",
    "verify_started",
    "verify_finished",
    "item_completed",
    "item_blocked",
    "item_retried",
    "item_requeued",
    "needs_human",
    "review_started",
    "review_completed",
    "review_failed",
  ] as const;
  readonly all: Attempt[] = [];
  /** The time of the last of these events: all that is known of when a dead runner stopped. */
  lastTime = 0;
  readonly #latest = new Map<string, Attempt>();

  add(event: LoopEvent): void {
    const time = Date.parse(event.timestamp);
    if (event.type === "loop_started") {
      for (const attempt of this.#latest.values()) close(attempt, this.lastTime, "interrupted");
    } else if (event.type === "item_selected") {
      const { itemId, title, slot = 0, attempt, seq } = event;
      this.#begin({ itemId, title, slot, seq, start: time }, attempt);
    } else if (event.type === "review_started") {
      this.#begin({ itemId: REVIEW, title: "The review pass", seq: event.seq, start: time });
    }
    const attempt = this.#latest.get(("itemId" in event && event.itemId) || REVIEW);
    if (attempt) advance(attempt, event, time);
    this.lastTime = time;
  }

  #begin(fields: Omit<Attempt, "number" | "phases">, number?: number): void {
    const before = this.#latest.get(fields.itemId);
    if (before) close(before, fields.start, "interrupted");
    const attempt = { ...fields, number: number ?? (before?.number ?? 0) + 1, phases: [] };
    this.#latest.set(attempt.itemId, attempt);
    this.all.push(attempt);
  }
}

/** An attempt of a run whose runner is gone. The original stays open, since the run may go on. */
export function settled(attempt: Attempt, diedAt: number): Attempt {
  if (attempt.outcome) return attempt;
  const copy = structuredClone(attempt);
  close(copy, diedAt, "interrupted");
  return copy;
}

function advance(attempt: Attempt, event: LoopEvent, time: number): void {
  const end = (outcome: Attempt["outcome"], reason?: string) => {
    close(attempt, time, outcome);
    // The verdict on an item replaces that on its last attempt, as when recovery finds its commit.
    if (outcome === "interrupted" && attempt.outcome !== outcome) return;
    attempt.outcome = outcome;
    attempt.reason = reason && oneLine(reason, LONGEST_REASON);
  };
  switch (event.type) {
    case "llm_spawned":
      attempt.provider = event.provider;
      return void attempt.phases.push({ kind: "agent", start: time });
    case "llm_exited": {
      const { inputTokens = 0, outputTokens = 0, costUsd } = event;
      attempt.spend = { inputTokens, outputTokens, costUsd };
      return endPhase(attempt, time);
    }
    case "verify_started":
      endPhase(attempt, time);
      return void attempt.phases.push({ kind: "verify", start: time });
    case "verify_finished":
      if (!event.baseline) attempt.verifySeq = event.seq;
      return endPhase(attempt, time);
    case "item_completed":
    case "review_completed":
      return end("done", event.summary);
    case "item_retried":
    case "review_failed":
      return end("failed", event.reason);
    case "item_blocked":
      return end(event.deferred ? "deferred" : "blocked", event.reason);
    case "needs_human":
      return end("needs_human", event.reason);
    case "item_requeued":
      return end("interrupted", event.reason);
    default:
      return;
  }
}

function close(attempt: Attempt, time: number, outcome: Attempt["outcome"]): void {
  endPhase(attempt, time);
  attempt.end ??= time;
  attempt.outcome ??= outcome;
}

function endPhase({ phases }: Attempt, time: number): void {
  const phase = phases.at(-1);
  if (phase) phase.end ??= time;
}

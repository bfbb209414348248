import { addSpend, NO_SPEND } from "../../machines/spend.ts";
import type { Spend } from "../../schemas/agent.ts";
import { ENDING_TYPES, endsRun, type EventOf, type LoopEvent } from "../../schemas/events.ts";
import type { Attempt } from "../../schemas/timeline.ts";
import { abandon, advance, interrupt } from "./attempts.ts";
import type { Fold } from "./log-index.ts";

/** One run, as its events tell it. The report, `status`, the terminal and the page all read this. */
export class RunLog implements Fold {
  /** A few lines for each attempt. Telemetry and transitions, the bulk of a log, are not among them. */
  static readonly types: LoopEvent["type"][] = [
    "loop_started",
    "item_selected",
    "llm_spawned",
    "llm_exited",
    "signal_parsed",
    "verify_started",
    "verify_finished",
    "item_completed",
    "item_blocked",
    "item_retried",
    "item_requeued",
    "needs_human",
    "sleep_start",
    "sleep_end",
    "review_started",
    "review_completed",
    "review_failed",
    ...ENDING_TYPES,
  ];
  readonly types = RunLog.types;
  readonly name: string;
  started?: EventOf<"loop_started">;
  ending?: LoopEvent;
  sleep?: EventOf<"sleep_start">;
  review?: EventOf<"review_completed" | "review_failed">;
  readonly #attempts: Attempt[] = [];
  readonly #latest = new Map<string, Attempt>();
  /** The items whose agent has ended without a signal. They may be waiting for their provider. */
  readonly #silent = new Set<Attempt>();
  #lastTime = 0;

  constructor(name = "") {
    this.name = name;
  }

  add(event: LoopEvent): void {
    if (!this.types.includes(event.type)) return;
    if (event.type === "loop_started") {
      for (const attempt of this.#latest.values()) abandon(attempt, this.#lastTime);
      Object.assign(this, { started: event, ending: undefined, sleep: undefined });
    } else if (endsRun(event)) {
      this.#latest.forEach(interrupt);
      if (this.ending?.type !== "loop_limited") this.ending = event;
      this.sleep = undefined;
    } else if (event.type === "sleep_start" || event.type === "sleep_end") {
      this.#silent.forEach(interrupt);
      this.sleep = event.type === "sleep_start" ? event : undefined;
    } else {
      if (event.type === "review_completed" || event.type === "review_failed") this.review = event;
      const attempt = this.#attemptOf(event);
      if (attempt) this.#advance(attempt, event);
    }
    this.#lastTime = Date.parse(event.timestamp);
  }

  /** In the order in which they began. None is open unless the runner is `alive`. */
  attempts(alive: boolean): Attempt[] {
    return this.#attempts.map((attempt) => {
      if (alive || attempt.end !== undefined) return attempt;
      // A copy, since the run may yet be continued.
      const copy = structuredClone(attempt);
      abandon(copy, this.#lastTime);
      return copy;
    });
  }

  #advance(attempt: Attempt, event: LoopEvent): void {
    advance(attempt, event);
    const signal = event.type === "signal_parsed" ? event.signal : undefined;
    if (event.type === "llm_exited" || signal === "none") this.#silent.add(attempt);
    else this.#silent.delete(attempt);
  }

  #attemptOf(event: LoopEvent): Attempt | undefined {
    const itemId = ("itemId" in event && event.itemId) || "review";
    const latest = this.#latest.get(itemId);
    const begin = ({ title, review }: Pick<Attempt, "title" | "review">) => {
      if (latest) interrupt(latest);
      const start = Date.parse(event.timestamp);
      const attempt = { itemId, title, review, run: this.name, seq: event.seq, start, phases: [] };
      this.#attempts.push(attempt);
      this.#latest.set(itemId, attempt);
      return attempt;
    };
    switch (event.type) {
      case "item_selected":
        return begin({ title: event.title });
      case "review_started":
        return begin({ title: "The review pass", review: true });
      case "item_completed":
        return latest ?? begin({ title: event.title });
      case "llm_spawned":
      case "verify_started":
        // After a crash or a sleep, work goes on without the item being selected again.
        return latest?.end === undefined ? latest : begin(latest);
      default:
        return latest;
    }
  }
}

export function spendOf(attempts: Attempt[]): Spend {
  return attempts.reduce((sum, { spend = NO_SPEND }) => addSpend(sum, spend), NO_SPEND);
}

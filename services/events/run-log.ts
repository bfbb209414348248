import { addSpend, NO_SPEND } from "../../machines/spend.ts";
import type { Spend } from "../../schemas/agent.ts";
import { endsRun, eventBodySchema, type EventOf, type LoopEvent } from "../../schemas/events.ts";
import type { AttemptSpan } from "../../schemas/timeline.ts";
import { abandon, advance, interrupt } from "./attempts.ts";
import type { Fold } from "./log-index.ts";

const BULK = /^(state_changed|llm_tool_activity|llm_token_update|llm_progress)$/;
const WAITS = /^(sleep|backoff)_start$/;

/** One run, as its events tell it. The report, `status`, the terminal and the page all read this. */
export class RunLog implements Fold {
  /** A few lines for each attempt. */
  readonly types = eventBodySchema.options
    .map(({ shape }) => shape.type.value)
    .filter((type) => !BULK.test(type));
  readonly name: string;
  started?: EventOf<"loop_started">;
  ending?: LoopEvent;
  /** The sleep or the back-off that began last. Absent once the run has gone on. */
  wait?: LoopEvent;
  readonly warnings = new Set<string>();
  review?: EventOf<"review_completed" | "review_failed">;
  readonly #attempts: AttemptSpan[] = [];
  readonly #latest = new Map<string, AttemptSpan>();
  /** The items whose agent has ended without a signal. They may be waiting for their provider. */
  readonly #silent = new Set<AttemptSpan>();
  #lastTime = 0;

  constructor(name = "") {
    this.name = name;
  }

  add(event: LoopEvent): void {
    if (!this.types.includes(event.type)) return;
    if (event.type === "loop_started") {
      for (const attempt of this.#latest.values()) abandon(attempt, this.#lastTime);
      Object.assign(this, { started: event, ending: undefined, wait: undefined });
    } else if (endsRun(event)) {
      this.#latest.forEach(interrupt);
      if (this.ending?.type !== "loop_limited") this.ending = event;
      this.wait = undefined;
    } else if (WAITS.test(event.type)) {
      this.#silent.forEach(interrupt);
      this.wait = event;
    } else if (event.type === "notice") {
      if (event.level === "warning" && !event.itemId) this.warnings.add(event.message);
    } else {
      if (event.type === "sleep_end" || event.type === "llm_spawned") this.wait = undefined;
      if (event.type === "review_completed" || event.type === "review_failed") this.review = event;
      const attempt = this.#attemptOf(event);
      if (attempt) this.#advance(attempt, event);
    }
  }

  /** In the order in which they began. None is open unless the runner is `alive`. */
  attempts(alive: boolean): AttemptSpan[] {
    return this.#attempts.map((attempt) => {
      if (alive || attempt.end !== undefined) return attempt;
      // A copy, since the run may yet be continued.
      const copy = structuredClone(attempt);
      abandon(copy, this.#lastTime);
      return copy;
    });
  }

  #advance(attempt: AttemptSpan, event: LoopEvent): void {
    advance(attempt, event);
    if (attempt.end === undefined) this.#lastTime = Date.parse(event.timestamp);
    if (event.type === "probe_finished") return;
    const signal = event.type === "signal_parsed" ? event.signal : undefined;
    if (event.type === "llm_exited" || signal === "none") this.#silent.add(attempt);
    else this.#silent.delete(attempt);
  }

  #attemptOf(event: LoopEvent): AttemptSpan | undefined {
    const itemId = ("itemId" in event && event.itemId) || "review";
    const latest = this.#latest.get(itemId);
    const begin = ({ title }: { title: string }, review?: boolean) => {
      if (latest) interrupt(latest);
      const start = Date.parse(event.timestamp);
      const attempt = { itemId, title, review, run: this.name, seq: event.seq, start, phases: [] };
      this.#attempts.push(attempt);
      this.#latest.set(itemId, attempt);
      return attempt;
    };
    switch (event.type) {
      case "item_selected":
        return Object.assign(begin(event), { selected: event });
      case "review_started":
        return begin({ title: "The review pass" }, true);
      case "item_completed":
        return latest ?? begin(event);
      case "llm_spawned":
      case "verify_started":
        // After a crash or a sleep, work goes on without the item being selected again.
        return latest?.end === undefined ? latest : begin(latest, latest.review);
      default:
        return latest;
    }
  }
}

export function spendOf(attempts: AttemptSpan[]): Spend {
  return attempts.reduce((sum, { spend = NO_SPEND }) => addSpend(sum, spend), NO_SPEND);
}

// What a run's events say about its attempts, and the one way to count their time.
import type { Spend } from "./agent.ts";
import type { EventOf } from "./events.ts";
import { formatDuration } from "./format.ts";

/** Times are milliseconds since the epoch. What is still going on has no end. */
export interface Span {
  start: number;
  end?: number;
  /** The runner died meanwhile, so `end` is only the last time that the log has for it. */
  endUnknown?: boolean;
}

export interface Phase extends Span {
  kind: "agent" | "verify";
  /** The remote worker that did it. */
  worker?: string;
  /** Of a verify of the item's work that has finished. `seq` is that of its `verify_finished`. */
  result?: { passed: boolean; seq: number };
}

export interface AttemptSpan extends Span {
  itemId: string;
  title: string;
  /** The review pass, which is no item. */
  review?: boolean;
  /** The name of the run's log, and the `seq` of the attempt's first event in it. */
  run: string;
  seq: number;
  outcome?: "done" | "failed" | "conflict" | "blocked" | "deferred" | "needs_human" | "interrupted";
  /** Why it was not done. For one that was, the agent's summary. */
  reason?: string;
  /** Absent if no agent started, as when parked work only had to be verified. */
  provider?: string;
  phases: Phase[];
  spend?: Spend;
  selected?: EventOf<"item_selected">;
  landed?: EventOf<"item_completed">;
}

export interface TimeWorked {
  ms: number;
  /** Work has been going on since then, and is not in `ms` yet. */
  since?: number;
  endUnknown?: boolean;
}

/** The time in which any of the spans was under way. So waits are left out, and overlaps count once. */
export function timeWorked(spans: Span[]): TimeWorked {
  const endUnknown = spans.some((span) => span.endUnknown) || undefined;
  let ms = 0;
  let counted = -Infinity;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, counted);
    if (end === undefined) return { ms, since: from, endUnknown };
    counted = Math.max(from, end);
    ms += counted - from;
  }
  return { ms, endUnknown };
}

export function workedMs({ ms, since }: TimeWorked, now = Date.now()): number {
  return ms + Math.max(0, now - (since ?? now));
}

export function formatWorked(worked: TimeWorked, now = Date.now()): string {
  return `${worked.endUnknown ? "at least " : ""}${formatDuration(workedMs(worked, now))}`;
}

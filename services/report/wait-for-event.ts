import { ENDING_TYPES, isLongSleep, type LoopEvent } from "../../schemas/events.ts";
import { STATE_LABELS } from "../../schemas/state-labels.ts";
import type { DerivedLoopState } from "../../schemas/status.ts";
import { oneLine } from "../../schemas/text.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { LONGEST_TIMER_MS } from "../system/timers.ts";
import { deriveStatus } from "./derive-status.ts";
import { firstRecord, lastRecord, readEvents } from "../events/event-log.ts";
import { describeEvent } from "../events/event-text.ts";
import { fileChanges } from "../events/file-changes.ts";

const NOTABLE = [
  "item_completed",
  "item_blocked",
  "needs_human",
  "llm_stuck_warning",
  "review_failed",
  "sleep_start",
  ...ENDING_TYPES,
] as const;

export interface WaitRequest {
  /** The default is the end of the log. */
  sinceSeq?: number;
  runId?: string;
  timeoutMs: number;
}

/** The output of `rauf loop wait --json`. Exactly one of `event`, `terminal` and `timedOut` is set. */
export interface WaitResult {
  event: LoopEvent | null;
  card: string;
  nextSeq: number;
  runId: string | null;
  runChanged: boolean;
  loopState: DerivedLoopState;
  progress: { done: number; total: number };
  terminal: boolean;
  timedOut: boolean;
}

/** Waits for the first notable event at or after the cursor, the end of the loop, or the timeout. */
export async function waitForEvent(paths: BacklogPaths, request: WaitRequest): Promise<WaitResult> {
  const { event, terminal, ...cursor } = await watchLog(paths, request);
  const { loopState, backlogSummary, error } = deriveStatus(paths);
  const { done, total } = backlogSummary;
  const state = `${STATE_LABELS[loopState].label}${error ? `: ${oneLine(error)}` : ""}`;
  const news = event
    ? describeEvent(event)
    : `${terminal ? "No loop is running" : "Nothing new"} (${state})`;
  const card = `[${done}/${total}] ${news}`;
  const timedOut = !event && !terminal;
  return { event, card, ...cursor, loopState, progress: { done, total }, terminal, timedOut };
}

async function watchLog(paths: BacklogPaths, { sinceSeq, runId, timeoutMs }: WaitRequest) {
  const log = paths.eventsLog;
  const endOfLog = () => (lastRecord(log)?.seq ?? -1) + 1;
  const currentRun = () => firstRecord(log)?.timestamp ?? null;
  const cursor = {
    runId: runId ?? currentRun(),
    nextSeq: sinceSeq ?? endOfLog(),
    runChanged: false,
  };
  const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), LONGEST_TIMER_MS));

  for await (const _change of fileChanges(log, timeout, [paths.lock])) {
    // In this order: what a runner wrote before it was seen to be gone is then still read.
    const { alive } = inspectLock(paths);
    const end = endOfLog();
    const run = currentRun();
    // A cursor beyond the end can only be an earlier run's.
    const replay = run !== cursor.runId || cursor.nextSeq > end;
    if (replay) {
      cursor.runChanged ||= cursor.runId !== null;
      Object.assign(cursor, { runId: run, nextSeq: 0 });
    }
    const event = firstNotable(log, cursor.nextSeq);
    if (event) return { ...cursor, nextSeq: event.seq + 1, event, terminal: false };
    // `end` may have been read from the log that was just replaced.
    if (!replay || !alive) cursor.nextSeq = end;
    if (!alive) return { ...cursor, event: null, terminal: true };
  }
  return { ...cursor, event: null, terminal: false };
}

function firstNotable(log: string, sinceSeq: number): LoopEvent | undefined {
  let found: LoopEvent | undefined;
  readEvents(log, { sinceSeq, types: NOTABLE }, (event) => {
    const brief = event.type === "sleep_start" && !isLongSleep(event);
    if (!brief) found = event;
    return brief;
  });
  return found;
}

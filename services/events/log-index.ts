import type { LoopEvent } from "../../schemas/events.ts";
import { firstRecord, lastRecord, readEvents } from "./event-log.ts";

/** Builds a view of one run from its events. */
export interface Fold {
  readonly types: readonly LoopEvent["type"][];
  /** If set, only so many of the newest events matter. */
  readonly window?: number;
  add(event: LoopEvent): void;
}

/** Gives a function that returns the fold of a log, and reads only what was added since its last call. */
export function indexLog<F extends Fold>(file: string, create: () => F) {
  let index: { runId?: string; fold: F; nextSeq: number } | undefined;
  return (visit?: (event: LoopEvent) => void): F => {
    const runId = firstRecord(file)?.timestamp;
    if (!index || index.runId !== runId) index = { runId, fold: create(), nextSeq: 0 };
    const { fold, nextSeq } = index;
    const end = (lastRecord(file)?.seq ?? -1) + 1;
    if (end <= nextSeq) return fold;
    const sinceSeq = Math.max(nextSeq, end - (fold.window ?? end));
    readEvents(file, { sinceSeq, types: fold.types }, (event) => {
      if (event.seq >= end) return;
      fold.add(event);
      visit?.(event);
    });
    index.nextSeq = end;
    return fold;
  };
}

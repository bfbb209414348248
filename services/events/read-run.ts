import path from "node:path";
import type { LoopEvent } from "../../schemas/events.ts";
import { indexLog } from "./log-index.ts";
import { RunLog } from "./run-log.ts";

const LOGS_REMEMBERED = 100;
const readers = new Map<string, ReturnType<typeof indexLog<RunLog>>>();

/** The run in a log. A process that asks again, as a watcher does, reads only what was added. */
export function readRun(log: string): RunLog {
  return readerOf(log)();
}

/** Reads a log from its start for a caller that wants the events too, so that `readRun` need not. */
export function visitRun(log: string, visit: (event: LoopEvent) => void): void {
  readers.delete(log);
  readerOf(log)(visit);
}

export function runName(log: string): string {
  return path.basename(log, ".ndjson");
}

function readerOf(log: string) {
  const read = readers.get(log) ?? indexLog(log, () => new RunLog(runName(log)));
  if (!readers.has(log) && readers.size >= LOGS_REMEMBERED) readers.clear();
  readers.set(log, read);
  return read;
}

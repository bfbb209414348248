import path from "node:path";
import { indexLog } from "./log-index.ts";
import { RunLog } from "./run-log.ts";

const LOGS_REMEMBERED = 100;
const readers = new Map<string, () => RunLog>();

/** The run in a log. A process that asks again, as a watcher does, reads only what was added. */
export function readRun(log: string): RunLog {
  const read = readers.get(log) ?? indexLog(log, () => new RunLog(runName(log)));
  if (!readers.has(log) && readers.size >= LOGS_REMEMBERED) readers.clear();
  readers.set(log, read);
  return read();
}

export function runName(log: string): string {
  return path.basename(log, ".ndjson");
}

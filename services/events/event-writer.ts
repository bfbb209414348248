import * as fs from "node:fs";
import path from "node:path";
import {
  endsRun,
  EVENTS_SCHEMA_VERSION,
  type EventBody,
  type LoopEvent,
} from "../../schemas/events.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { lastRecord } from "./event-log.ts";
import { describeEvent } from "./event-text.ts";
import { lastLines, readBlock } from "./lines.ts";
import {
  ifPresent,
  keepNewest,
  openCreatingFolders,
  timeName,
  writeAtomic,
  writeFailure,
} from "../system/files.ts";
import { appendLogLine } from "../store/text-log.ts";

const PAST_RUNS_KEPT = 20;
const TEXT_LOG_LIMIT = 5_000_000;

/** Renames the last run's log away, so that `tail -F` sees a new file. */
export function rotateLogs(paths: BacklogPaths): void {
  if (fs.existsSync(paths.eventsLog)) {
    fs.mkdirSync(paths.pastRuns, { recursive: true });
    fs.renameSync(paths.eventsLog, path.join(paths.pastRuns, `${timeName()}.ndjson`));
    keepNewest(paths.pastRuns, PAST_RUNS_KEPT);
  }
  const size = ifPresent(() => fs.statSync(paths.log).size) ?? 0;
  if (size > TEXT_LOG_LIMIT) fs.renameSync(paths.log, `${paths.log}.1`);
}

/** Appends what `state.json` announced and a crash kept out of the log. */
export function completeLog(paths: BacklogPaths, announced: LoopEvent[]): void {
  const last = lastRecord(paths.eventsLog);
  const first = announced.findIndex(({ seq }) => seq === (last?.seq ?? -1) + 1);
  if (first < 0) return;
  const writer = new EventWriter(paths);
  writer.append(announced.slice(first));
  writer.close();
}

/** Appends to `events.ndjson`, after the last whole line that is there, and keeps `rauf.log` and `DONE`. */
export class EventWriter {
  readonly #paths: BacklogPaths;
  #descriptor: number;
  #nextSeq: number;

  constructor(paths: BacklogPaths) {
    this.#paths = paths;
    this.#descriptor = this.#writing(() => openCreatingFolders(paths.eventsLog, "a+"));
    fs.ftruncateSync(this.#descriptor, lastLines(this.#descriptor, 1)[0]?.end ?? 0);
    this.#nextSeq = (lastRecord(paths.eventsLog)?.seq ?? -1) + 1;
  }

  /** Gives its envelope to the event that will have this place in the next batch. */
  number(body: EventBody, place: number): LoopEvent {
    return {
      ...body,
      timestamp: new Date().toISOString(),
      projectPath: this.#paths.projectPath,
      seq: this.#nextSeq + place,
      schemaVersion: EVENTS_SCHEMA_VERSION,
    };
  }

  append(events: LoopEvent[]): void {
    this.#writing(() => {
      if (!fs.existsSync(this.#paths.eventsLog)) this.#bringBack();
      const last = events.find(endsRun);
      if (last) writeAtomic(this.#paths.done, `${describeEvent(last)}\n`, { sync: false });
      const lines = events.map((event) => `${JSON.stringify(event)}\n`);
      fs.appendFileSync(this.#descriptor, lines.join(""));
      this.#nextSeq += events.length;
      for (const text of events.map(describeEvent)) if (text) appendLogLine(this.#paths, text);
    });
  }

  close(): void {
    fs.closeSync(this.#descriptor);
  }

  /** An agent has deleted the log. Its content lives on behind the open descriptor. */
  #bringBack(): void {
    const deleted = this.#descriptor;
    this.#descriptor = openCreatingFolders(this.#paths.eventsLog, "a+");
    for (let offset = 0, block; (block = readBlock(deleted, offset)).length > 0;) {
      fs.appendFileSync(this.#descriptor, block);
      offset += block.length;
    }
    fs.closeSync(deleted);
  }

  #writing<T>(write: () => T): T {
    try {
      return write();
    } catch (error) {
      throw writeFailure(this.#paths.eventsLog, error);
    }
  }
}

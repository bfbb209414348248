// Reads `events.ndjson`, or a past run's log. Lines that are torn, or of a type that this version
// does not know, are passed over.
import { fstatSync } from "node:fs";
import path from "node:path";
import * as z from "zod";
import { compiledWhenBusy } from "../../schemas/compiled.ts";
import { envelopeSchema, eventBodySchema, type LoopEvent } from "../../schemas/events.ts";
import { tryParseJson } from "../../schemas/json.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { listDirectory } from "../system/files.ts";
import { followLines, type FollowOptions, type LineBatch } from "./follow-lines.ts";
import {
  type Line,
  linesBackward,
  linesFrom,
  readBlock,
  splitBlock,
  withOpenFile,
} from "./lines.ts";

const recordSchema = z.object({ type: z.string(), timestamp: z.string(), seq: z.int() });
const headSchema = compiledWhenBusy(envelopeSchema.extend({ type: z.string() }));
const bodySchemas = new Map<string, (bytes: number) => z.ZodType>(
  eventBodySchema.options.map((body) => [body.shape.type.value, compiledWhenBusy(body)]),
);

/** What every line has, whatever its type. */
export type LogRecord = z.infer<typeof recordSchema>;

export interface EventQuery {
  /** The first `seq` to give. The default is the start of the log. */
  sinceSeq?: number;
  /** Lines of other types are not even decoded, which makes a large log quick to read. */
  types?: readonly LoopEvent["type"][];
}

export interface EventBatch extends Omit<LineBatch, "lines"> {
  events: LoopEvent[];
}

function parseEvent(line: string): LoopEvent | undefined {
  const value = tryParseJson(line);
  return isEvent(value, line.length) ? value : undefined;
}

function parseRecord(line: string): LogRecord | undefined {
  return recordSchema.safeParse(tryParseJson(line)).data;
}

/** The last event that is not a transition: an answer to a stopped loop adds one after its end. */
export function lastEvent(file: string): LoopEvent | undefined {
  return withOpenFile(file, (descriptor) => {
    for (const { text } of linesBackward(descriptor)) {
      const event = parseEvent(text);
      if (event && event.type !== "state_changed") return event;
    }
    return undefined;
  });
}

/** The logs that are kept of a backlog's earlier runs, newest first. */
export function pastRunLogs({ pastRuns }: BacklogPaths): string[] {
  const names = listDirectory(pastRuns).filter((name) => name.endsWith(".ndjson"));
  return names
    .toSorted()
    .toReversed()
    .map((name) => path.join(pastRuns, name));
}

/** For following a backlog's log until its run ends. */
export function runnerOf(paths: BacklogPaths): FollowOptions["writer"] {
  return { lock: paths.lock, isAlive: () => inspectLock(paths).alive };
}

/** Its timestamp is the run's id. */
export function firstRecord(file: string): LogRecord | undefined {
  return withOpenFile(file, (descriptor) => nextRecord(linesFrom(descriptor, 0)));
}

export function lastRecord(file: string): LogRecord | undefined {
  return withOpenFile(file, (descriptor) => nextRecord(linesBackward(descriptor)));
}

/** Calls `visit` with each event that is in the log now, until it returns `false`. */
export function readEvents(
  file: string,
  { sinceSeq = 0, types }: EventQuery,
  visit: (event: LoopEvent) => boolean | void,
): void {
  const only = types && typePattern(types);
  withOpenFile(file, (descriptor) => {
    let offset = offsetOfSeq(descriptor, sinceSeq);
    for (let block; (block = readBlock(descriptor, offset)).length > 0; offset += block.length) {
      for (const line of splitBlock(block, only)) {
        const event = parseEvent(line);
        if (event && visit(event) === false) return;
      }
    }
  });
}

/** The events so far and those to come. After a batch with `replaced`, they are a new run's. */
export async function* followEvents(
  file: string,
  { sinceSeq = 0, types, ...options }: EventQuery & Pick<FollowOptions, "signal" | "writer"> = {},
): AsyncGenerator<EventBatch> {
  const from = (descriptor: number) => offsetOfSeq(descriptor, sinceSeq);
  const only = types && typePattern(types);
  for await (const { lines, ...rest } of followLines(file, { from, only, ...options })) {
    yield { events: lines.flatMap((line) => parseEvent(line) ?? []), ...rest };
  }
}

/** Where the records before `seq` end, by bisection. */
function offsetOfSeq(descriptor: number, seq: number): number {
  let low = 0;
  let high = seq > 0 ? fstatSync(descriptor).size : 0;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const lines = linesFrom(descriptor, middle);
    // `low` starts a line. Any other offset may lie inside one.
    if (middle > low) lines.next();
    const record = nextRecord(lines);
    if (record && record.seq < seq) low = record.end;
    else high = middle;
  }
  return low;
}

function nextRecord(lines: Iterable<Line>): (LogRecord & { end: number }) | undefined {
  for (const { text, end } of lines) {
    const record = parseRecord(text);
    if (record) return { ...record, end };
  }
  return undefined;
}

/** In place and half by half, which keeps unknown fields and is much faster than the intersection. */
function isEvent(value: unknown, bytes: number): value is LoopEvent {
  const body = z.validate(headSchema(bytes), value) && bodySchemas.get(value.type);
  return body ? z.validate(body(bytes), value) : false;
}

function typePattern(types: readonly string[]): RegExp {
  return new RegExp(`"type":"(?:${types.join("|")})"`, "g");
}

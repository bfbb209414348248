// Reads parts of a growing file of lines. A last line without its newline is still being written,
// or was torn by a crash, and is never returned.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { ifPresent } from "../system/files.ts";

const NEWLINE = 0x0a;
const SMALL_BLOCK = 8 * 1024;
/** Small enough for its text to be collected as a young object. */
const LARGE_BLOCK = 64 * 1024;

export interface Line {
  text: string;
  start: number;
  /** Where the next line starts. */
  end: number;
}

/** Gives `undefined` if the file is not there. */
export function withOpenFile<T>(file: string, read: (descriptor: number) => T): T | undefined {
  const descriptor = ifPresent(() => openSync(file, "r"));
  if (descriptor === undefined) return undefined;
  try {
    return read(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** About `size` bytes from `start`, up to the end of a line. Empty if no line ends after `start`. */
export function readBlock(descriptor: number, start: number, size = LARGE_BLOCK): Buffer {
  const bytes = readBytes(descriptor, start, size);
  const length = bytes.lastIndexOf(NEWLINE) + 1;
  return length === 0 && bytes.length === size
    ? readBlock(descriptor, start, size * 4)
    : bytes.subarray(0, length);
}

/** The lines of a block, or those with a match of a global ASCII pattern. Only these are decoded. */
export function splitBlock(block: Buffer, only?: RegExp): string[] {
  if (!only) return block.toString().split("\n").slice(0, -1);
  const bytes = block.toString("latin1");
  const lines: string[] = [];
  only.lastIndex = 0;
  for (let match = only.exec(bytes); match; match = only.exec(bytes)) {
    only.lastIndex = bytes.indexOf("\n", match.index);
    lines.push(block.toString("utf8", bytes.lastIndexOf("\n", match.index) + 1, only.lastIndex));
  }
  return lines;
}

export function* linesFrom(descriptor: number, start: number): Generator<Line> {
  for (let block; (block = readBlock(descriptor, start, SMALL_BLOCK)).length > 0;) {
    yield* linesOf(block, start);
    start += block.length;
  }
}

/** The file's lines, last first. */
export function* linesBackward(descriptor: number): Generator<Line> {
  let size = SMALL_BLOCK;
  for (let end = fstatSync(descriptor).size; end > 0; size *= 2) {
    const start = Math.max(0, end - size);
    // A block that starts inside the file may start inside a line.
    const lines = linesOf(readBytes(descriptor, start, end - start), start).slice(start ? 1 : 0);
    yield* lines.toReversed();
    end = start === 0 ? 0 : (lines[0]?.start ?? end);
    if (lines.length > 0) size = Math.min(size, LARGE_BLOCK);
  }
}

/** The last `count` lines, in the file's order. */
export function lastLines(descriptor: number, count: number): Line[] {
  const lines: Line[] = [];
  for (const line of linesBackward(descriptor)) {
    if (lines.length === count) break;
    lines.push(line);
  }
  return lines.toReversed();
}

function linesOf(bytes: Buffer, offset: number): Line[] {
  const lines: Line[] = [];
  for (let start = 0, end; (end = bytes.indexOf(NEWLINE, start) + 1) > 0; start = end) {
    const text = bytes.toString("utf8", start, end - 1);
    lines.push({ text, start: offset + start, end: offset + end });
  }
  return lines;
}

function readBytes(descriptor: number, start: number, size: number): Buffer {
  const buffer = Buffer.allocUnsafe(size);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, size, start));
}

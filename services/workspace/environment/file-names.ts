// A *name* is a path from the top of a working tree, with one character for each byte. A file name
// need not be UTF-8, and one that could not be spelled could not be removed either.
import {
  chmodSync,
  lstatSync,
  type PathLike,
  readdirSync,
  readFileSync,
  rmdirSync,
  type Stats,
  unlinkSync,
} from "node:fs";
import { setImmediate } from "node:timers/promises";
import { AS_BYTES, toBytes } from "../../git/status.ts";
import { ifPresent } from "../../system/files.ts";

const NOT_ASCII = /[^ -~]/;
const LONGEST_TURN_MS = 10;
let turnBeganMs = 0;

/** Gives the absolute path of a name in one working tree. */
export type Locator = (name: string) => PathLike;

export function locatorOf(top: string): Locator {
  const prefix = `${toBytes(top)}/`;
  // Node takes a string faster, which tells among 20,000 files.
  return (name) => (NOT_ASCII.test(name) ? Buffer.from(prefix + name, "latin1") : `${top}/${name}`);
}

export function statOf(file: PathLike): Stats | undefined {
  return ifPresent(() => lstatSync(file, { throwIfNoEntry: false }));
}

export function haveSameContent(one: PathLike, other: PathLike): boolean {
  const [first, second] = [statOf(one), statOf(other)];
  const areAlike = first?.isFile() && second?.isFile() && first.size === second.size;
  return areAlike === true && readFileSync(one).equals(readFileSync(other));
}

/** The names of what a folder holds. The top's own name is `""`. */
export function namesIn(at: Locator, folder: string): string[] {
  const entries = ifPresent(() => readdirSync(at(folder), AS_BYTES)) ?? [];
  return folder === "" ? entries : entries.map((entry) => `${folder}/${entry}`);
}

/** `a/b/c` gives `a` and `a/b`. */
export function foldersAbove(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

/** Whether the name is one of these, or inside one. */
export function isWithin(names: Pick<Set<string>, "has">, name: string): boolean {
  return names.has(name) || foldersAbove(name).some((folder) => names.has(folder));
}

/** Of the paths that git has listed, those that are inside no other. */
export function topmost(listed: string[]): string[] {
  const names = new Set(listed.map((entry) => entry.replace(/\/$/, "")));
  return [...names].filter((name) => !foldersAbove(name).some((folder) => names.has(folder)));
}

/** Visits a path and all below it, without following links. `false` skips what a folder holds. */
export async function walk(
  at: Locator,
  names: string[],
  visit: (name: string, stats: Stats) => boolean,
): Promise<void> {
  for (const name of names) {
    const stats = statOf(at(name));
    if (!stats || !visit(name, stats) || !stats.isDirectory()) continue;
    await takeTurns();
    await walk(at, namesIn(at, name), visit);
  }
}

/** Other items' output and timers must not wait for a large folder. */
export async function takeTurns(): Promise<void> {
  if (performance.now() - turnBeganMs < LONGEST_TURN_MS) return;
  await setImmediate();
  turnBeganMs = performance.now();
}

export function makeWritable(folder: PathLike, { mode }: Stats): void {
  if ((mode & 0o700) !== 0o700) chmodSync(folder, mode | 0o700);
}

/** Removes a path, also where a folder's mode forbids it. */
export async function removeAll(at: Locator, name: string): Promise<void> {
  const stats = statOf(at(name));
  if (!stats) return;
  if (!stats.isDirectory()) return unlinkSync(at(name));
  makeWritable(at(name), stats);
  await takeTurns();
  for (const inner of namesIn(at, name)) await removeAll(at, inner);
  rmdirSync(at(name));
}

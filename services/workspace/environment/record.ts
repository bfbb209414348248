import { statSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { writeAtomic, writeInPlace } from "../../system/files.ts";
import { readOwnJson } from "../../system/json-file.ts";
import type { FileTree } from "../workspace.ts";
import { locatorOf, statOf } from "./file-names.ts";
import type { Tracked } from "./tracked.ts";

/** The coarsest step of a file system's clock. */
const CLOCK_STEP_MS = 2000;

const names = z.array(z.string());

const recordSchema = z.object({
  /** The checkout and the workspace, whose paths the copies hold. */
  place: z.string(),
  /** Earlier than the time of every tracked file. */
  createdMs: z.number(),
  /** What has not changed since then is as its original is. */
  cleanMs: z.number(),
  /** When the last refresh ended. */
  refreshedMs: z.number(),
  /** False from the start of a refresh until it, and set-up, have succeeded. */
  isWhole: z.boolean(),
  copies: z.array(z.object({ name: z.string(), digest: z.string(), inode: z.number() })),
  tooLarge: names,
  /** The set-up that has passed, and the paths that it made or changed. */
  setup: z.object({ key: z.string(), made: names }).optional(),
  /** The copies and what set-up made, as far as git does not ignore them. */
  placed: names,
  variables: z.record(z.string(), z.string()),
});

/**
 * What the last refresh left. All that one touched before it was cut short has changed since
 * `cleanMs`, so it is undone like an agent's changes.
 */
export type EnvironmentRecord = z.infer<typeof recordSchema>;

export function readRecord({ records }: FileTree): EnvironmentRecord | undefined {
  return readOwnJson(path.join(records, "environment.json"), recordSchema);
}

/** The workspace's record, or a new one by which nothing beside the tracked files is trusted. */
export function openRecord(workspace: FileTree, tracked: Tracked): EnvironmentRecord {
  const place = `${workspace.checkout.top}\n${workspace.directory}`;
  const record = readRecord(workspace);
  if (record?.place === place) return record;
  const at = locatorOf(workspace.directory);
  const oldestMs = [...tracked.files].reduce(
    (oldest, name) => Math.min(oldest, statOf(at(name))?.mtimeMs ?? oldest),
    Date.now(),
  );
  const times = { createdMs: oldestMs - CLOCK_STEP_MS, cleanMs: 0, refreshedMs: 0 };
  return { place, ...times, isWhole: false, copies: [], tooLarge: [], placed: [], variables: {} };
}

export function writeRecord({ records }: FileTree, record: EnvironmentRecord): void {
  writeAtomic(path.join(records, "environment.json"), JSON.stringify(record), { sync: false });
}

/** Holds a second copy of what set-up made, from which the workspace's is repaired. */
export function setupStoreOf({ records }: FileTree): string {
  return path.join(records, "set-up");
}

/** A time that no change so far is later than, and that every change from now on is. */
export async function markTime({ records }: FileTree): Promise<number> {
  const file = path.join(records, "clock");
  const readClock = () => {
    writeInPlace(file, "\n", { sync: false });
    return statSync(file).ctimeMs;
  };
  // The file system's clock moves in steps of some milliseconds.
  const mark = readClock();
  while (readClock() === mark) await delay(1);
  return mark;
}

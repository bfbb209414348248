import { statSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { writeAtomic, writeInPlace } from "../../system/files.ts";
import { readOwnJson } from "../../system/json-file.ts";
import type { FileTree } from "../workspace.ts";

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
  /** What set-up made and git does not ignore. */
  placed: names,
  pythonPath: names,
});

/**
 * What the last refresh left. All that one touched before it was cut short has changed since
 * `cleanMs`, so it is undone like an agent's changes.
 */
export type EnvironmentRecord = z.infer<typeof recordSchema>;

export function readRecord({ records }: FileTree): EnvironmentRecord | undefined {
  return readOwnJson(path.join(records, "environment.json"), recordSchema);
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

import { statSync } from "node:fs";
import path from "node:path";
import { processTable } from "../process/process-table.ts";
import { listDirectory, remove, isInside } from "../system/files.ts";

/** A file's time comes from a coarser clock than `Date.now()`. */
const CLOCK_TICK_MS = 20;
/** git writes the packed refs to a second file, and refuses to while that exists. */
const LOCK = /\.lock$|\/packed-refs\.new$/;

/**
 * Removes the locks that a killed git has left: those made since a time when only we were at work,
 * and only if no git is running there now.
 */
export function removeStaleLocks(directory: string, folders: string[], since: number): void {
  const locks = folders
    .flatMap((folder) => listDirectory(folder).map((name) => path.join(folder, name)))
    .filter((file) => LOCK.test(file) && madeAt(file) >= since - CLOCK_TICK_MS);
  if (locks.length === 0) return;
  if (processTable.foldersOf("git").some((folder) => isInside(directory, folder))) return;
  for (const lock of locks) remove(lock);
}

function madeAt(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

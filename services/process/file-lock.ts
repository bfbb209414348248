import { linkSync, unlinkSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { hasCode, RaufError } from "../../schemas/error.ts";
import { isAlive, ownIdentity, type ProcessIdentity } from "./process-table.ts";
import { ifPresent, readText, writeFailure, writeInPlace } from "../system/files.ts";

const PATIENCE_MS = 60_000;

export interface LockHolder extends ProcessIdentity {
  label: string;
}

/**
 * Takes a lock, or returns the live process that holds it. A dead process's lock is taken over.
 */
export function tryLock(file: string, label = ""): LockHolder | undefined {
  while (!createLock(file, label)) {
    const holder = readLock(file);
    if (!holder) continue;
    if (isAlive(holder)) return holder;
    // Several processes may have seen the same dead holder. Only one at a time may act on that.
    const takeover = `${file}.takeover`;
    const rival = tryLock(takeover, label);
    if (rival) return rival;
    const current = readLock(file);
    if (current && !isAlive(current)) unlock(file);
    unlock(takeover);
  }
  return undefined;
}

export function unlock(file: string): void {
  ifPresent(() => unlinkSync(file));
}

export function readLock(file: string): LockHolder | undefined {
  const content = readText(file);
  if (content === undefined) return undefined;
  const [pid, startTime, ...label] = content.split(":");
  return { pid: Number(pid), startTime: Number(startTime), label: label.join(":") };
}

/** Waits for a lock and holds it for the length of `task`. */
export async function withLock<T>(file: string, task: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let holder = tryLock(file); holder; holder = tryLock(file)) {
    if (Date.now() > deadline) {
      throw new RaufError(
        "LOCK_CONFLICT",
        `Process ${holder.pid} has held ${file} for over a minute. Let it finish or end it, then try again.`,
      );
    }
    await delay(5 + Math.random() * 10);
  }
  try {
    return await task();
  } finally {
    unlock(file);
  }
}

/** Takes a lock that nobody has. A hard link appears together with its content, and only if the name is free. */
export function createLock(file: string, label: string): boolean {
  const { pid, startTime } = ownIdentity();
  const draft = `${file}.${pid}.rauf-tmp`;
  try {
    writeInPlace(draft, `${pid}:${startTime}:${label}`, { sync: false });
    linkSync(draft, file);
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw writeFailure(file, error);
  } finally {
    unlock(draft);
  }
}

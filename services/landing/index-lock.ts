import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Checkout } from "../git/checkout.ts";
import { createLock, readLock } from "../process/file-lock.ts";
import { isAlive } from "../process/process-table.ts";
import { remove } from "../system/files.ts";

/** Long enough for someone to write a commit's message. */
const PATIENCE_MS = 30 * 60_000;
const LABEL = "rauf is landing an item";

/**
 * Holds git's own lock on the checkout's index, so that no commit, switch or stash of the user's
 * comes between the steps of `task`. Gives `undefined` if another program keeps it for too long.
 */
export async function withIndexLock<T>(
  { gitDir }: Checkout,
  task: () => Promise<T>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  const lock = path.join(gitDir, "index.lock");
  for (
    const deadline = Date.now() + PATIENCE_MS;
    !createLock(lock, LABEL);
    await delay(50, undefined, { signal })
  ) {
    if (Date.now() > deadline) return undefined;
  }
  try {
    return await task();
  } finally {
    remove(lock);
  }
}

/** The lock names its holder, so a dead runner's is known even while a git of the user's runs. */
export function removeDeadIndexLock({ gitDir }: Checkout): void {
  const lock = path.join(gitDir, "index.lock");
  const holder = readLock(lock);
  if (holder?.label === LABEL && !isAlive(holder)) remove(lock);
}

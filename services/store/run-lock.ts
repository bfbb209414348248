import { existsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { lockOwnerSchema } from "../../schemas/state.ts";
import type { LockSummary } from "../../schemas/status.ts";
import { shellWord } from "../../schemas/text.ts";
import { isAlive, ownIdentity, processTable } from "../process/process-table.ts";
import { checkoutFiles } from "./checkout-files.ts";
import { type BacklogPaths, commandFor } from "./paths.ts";
import { readLock, tryLock, unlock } from "../process/file-lock.ts";
import { remove, writeAtomic } from "../system/files.ts";
import { formatJson, readOwnJson } from "../system/json-file.ts";

export interface RunLock {
  /** Writes `.loop.lock` again if something has deleted it. */
  mirror: () => void;
  release: () => void;
}

/** Takes the checkout's one run lock, or throws LOCK_CONFLICT. */
export function acquireRunLock(paths: BacklogPaths): RunLock {
  const file = lockFile(paths);
  const startedAt = new Date().toISOString();
  const { alive, pid } = inspectLock(paths);
  if (alive) throw conflict(paths, pid, true);
  const holder = tryLock(file, `${startedAt} ${paths.key}`);
  if (holder) throw conflict(paths, holder.pid, holder.label.endsWith(` ${paths.key}`));

  const owner = { pid: process.pid, startedAt, processStartTime: ownIdentity().startTime };
  const write = () => writeAtomic(paths.lock, formatJson(owner), { sync: false });
  write();
  return {
    mirror() {
      if (!existsSync(paths.lock)) write();
    },
    release() {
      remove(paths.lock);
      unlock(file);
    },
  };
}

/** Whether a runner holds this backlog. */
export function inspectLock(paths: BacklogPaths): LockSummary {
  const holder = readLock(lockFile(paths));
  const [startedAt = null, key] = holder?.label.split(" ") ?? [];
  if (holder && key === paths.key && isAlive(holder)) {
    return { present: true, pid: holder.pid, startedAt, alive: true, stale: false };
  }
  // Another implementation of the contract writes `.loop.lock` alone.
  const owner = readOwnJson(paths.lock, lockOwnerSchema);
  const running = owner && processTable.find(owner.pid);
  const alive =
    running !== undefined && (owner?.processStartTime ?? running.startTime) === running.startTime;
  const present = existsSync(paths.lock);
  return {
    present,
    pid: owner?.pid ?? null,
    startedAt: owner?.startedAt ?? null,
    alive,
    stale: present && !alive,
  };
}

function lockFile({ checkout, stateDir }: BacklogPaths): string {
  return checkout ? checkoutFiles(checkout).runLock : path.join(stateDir, "run.lock");
}

function conflict(paths: BacklogPaths, pid: number | null, sameBacklog: boolean): RaufError {
  const beside = shellWord(`${paths.checkout?.top ?? paths.projectPath}-2`);
  const message = sameBacklog
    ? `A loop is already running on this backlog (pid ${pid}).\n` +
      `Watch it: ${commandFor(paths, "follow")}\nStop it: ${commandFor(paths, "loop stop")}`
    : `A loop on another backlog is running in this checkout (pid ${pid}).\n` +
      `To run beside it, make a second checkout: git worktree add ${beside}`;
  return new RaufError("LOCK_CONFLICT", message, { pid });
}

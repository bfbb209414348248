import { readdirSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { RaufError } from "../../schemas/error.ts";
import { isLive } from "../../schemas/state.ts";
import { plural } from "../../schemas/text.ts";
import { git } from "../git/git.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { removeStaleLocks } from "../git/stale-locks.ts";
import { releaseProcesses, takeOverProcesses } from "../process/process-scope.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import type { Checkout } from "../git/checkout.ts";
import { completeLog } from "../events/event-writer.ts";
import { acquireRunLock, inspectLock, type RunLock } from "../store/run-lock.ts";
import { isStopping, readSavedRun, type SavedRun } from "./journal/state-file.ts";
import { remove } from "../system/files.ts";
import { restoreOwnFiles } from "./slots/kept-files.ts";
import { recordedSlots, type SlotRecord } from "./slots/slot-record.ts";

const STOPPING_PATIENCE_MS = 5000;

export interface Takeover extends RunLock {
  checkout: Checkout;
  saved?: SavedRun;
  /** The slots in which a run that died has left an item. */
  records: SlotRecord[];
  notices: string[];
}

/** Takes the lock, and makes sure that nothing of a dead run is still at work. */
export async function takeOver(paths: BacklogPaths): Promise<Takeover> {
  const checkout = requireCheckout(paths);
  const lock = acquireRunLock(paths);
  // The dead run's record of processes is also what says that git's locks may be stale.
  let clearedUp = false;
  const release = () => {
    if (clearedUp) releaseProcesses();
    lock.release();
  };
  try {
    remove(paths.cancel);
    const orphans = await takeOverProcesses(path.join(checkout.gitDir, "rauf", "processes.json"));
    if (orphans) await removeGitLocks(checkout, orphans.startedAt);
    clearedUp = true;
    const saved = readSavedRun(paths);
    completeLog(paths, saved?.announced ?? []);
    const records = recordedSlots(checkout);
    refuseForeign(paths, records);
    const notices = records
      .filter((record) => record.inPlace && record.editing)
      .flatMap((record) => restoreOwnFiles(paths, record.itemId));
    if (orphans?.ended) {
      notices.unshift(`Ended ${plural(orphans.ended, "program")} that the last run left running.`);
    }
    return { ...lock, release, checkout, saved, records, notices };
  } catch (error) {
    release();
    throw error;
  }
}

/** A supervisor may react to a run's last events before that run has let go of its lock. */
export async function waitForStoppingRun(paths: BacklogPaths): Promise<void> {
  const deadline = Date.now() + STOPPING_PATIENCE_MS;
  while (Date.now() < deadline && inspectLock(paths).alive) {
    const saved = readSavedRun(paths);
    const isEnding =
      saved?.snapshot && saved.state && (isStopping(saved) || !isLive(saved.state.status));
    if (!isEnding) return;
    await delay(20);
  }
}

async function removeGitLocks({ top, gitDir }: Checkout, since: number): Promise<void> {
  const shared = path.resolve(top, await git(top, ["rev-parse", "--git-common-dir"]));
  const refs = path.join(shared, "refs");
  const refFolders = readdirSync(refs, { recursive: true, encoding: "utf8" }).map((name) =>
    path.dirname(path.join(refs, name)),
  );
  removeStaleLocks(top, [...new Set([gitDir, shared, ...refFolders])], since);
}

function refuseForeign(paths: BacklogPaths, records: SlotRecord[]): void {
  const foreign = records.find((record) => record.backlog.key !== paths.key);
  if (!foreign) return;
  const top = paths.checkout?.top ?? paths.projectPath;
  const projectPath = path.join(top, foreign.backlog.project);
  const other = { ...paths, projectPath, root: path.join(top, foreign.backlog.root) };
  throw new RaufError(
    "CONFLICT",
    `A run of another backlog was cut short in this checkout, with item ${foreign.itemId} unfinished.\n` +
      `Continue it: ${commandFor(other, "resume")}\nOr park its work: ${commandFor(other, "reset")}`,
  );
}

import { readdirSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { RaufError } from "../../../schemas/error.ts";
import { isLive } from "../../../schemas/state.ts";
import { plural } from "../../../schemas/text.ts";
import type { BacklogStore } from "../../backlog/store.ts";
import { requireCheckout } from "../../landing/readiness.ts";
import { removeStaleLocks } from "../../git/stale-locks.ts";
import { releaseProcesses, takeOverProcesses } from "../../process/process-scope.ts";
import { type BacklogPaths, commandFor } from "../../store/paths.ts";
import type { Checkout } from "../../git/checkout.ts";
import { completeLog } from "../../events/event-writer.ts";
import { acquireRunLock, inspectLock, type RunLock } from "../../store/run-lock.ts";
import { isIn, readSavedRun, type SavedRun } from "../journal/state-file.ts";
import { remove } from "../../system/files.ts";
import { type AttemptRecord, attemptRecords } from "../../store/attempt-record.ts";
import { readLandingRecord } from "../../store/landing-record.ts";
import { checkoutFiles } from "../../store/checkout-files.ts";
import { slotRecords } from "../../store/format-1.ts";
import type { RunRequest } from "../run-request.ts";
import { withReviewDebt } from "../upgrade/review-debt.ts";
import { upgradeRun } from "../upgrade/upgrade.ts";

const STOPPING_PATIENCE_MS = 5000;

export interface Takeover extends RunLock {
  checkout: Checkout;
  saved?: SavedRun;
  notices: string[];
}

/** Takes the lock, and makes sure that nothing of a dead run is still at work. */
export async function takeOver(store: BacklogStore): Promise<Takeover> {
  const { paths } = store;
  const checkout = requireCheckout(paths);
  const { processes } = checkoutFiles(checkout);
  // An agent of release 1.0 that worked in the checkout may have edited the file.
  if (!slotRecords(checkout).some(({ inPlace }) => inPlace)) await store.adoptFile();
  const lock = acquireRunLock(paths);
  // The dead run's record of processes is also what says that git's locks may be stale.
  let clearedUp = false;
  const release = () => {
    if (clearedUp) releaseProcesses(processes);
    lock.release();
  };
  try {
    remove(paths.cancel);
    const orphans = await takeOverProcesses(processes);
    if (orphans) removeGitLocks(checkout, orphans.startedAt);
    clearedUp = true;
    const saved = readSavedRun(paths);
    completeLog(paths, saved?.announced ?? []);
    const landing = readLandingRecord(checkout) ?? [];
    refuseForeign(paths, [attemptRecords(checkout), landing, slotRecords(checkout)].flat());
    const { notices, landed } = await upgradeRun(paths, checkout);
    if (orphans?.ended)
      notices.unshift(`Ended ${plural(orphans.ended, "program")} that the last run left running.`);
    return { ...lock, release, checkout, saved: withReviewDebt(saved, landed), notices };
  } catch (error) {
    release();
    throw error;
  }
}

/**
 * `resume` waits for the items of a stopped run, however long they take. Every verb waits a moment
 * for its end, since a supervisor may react to a run's last events before the lock is free.
 */
export async function waitForStoppingRun(
  { paths, verb }: Pick<RunRequest, "paths" | "verb">,
  tell?: (text: string) => void,
): Promise<void> {
  const endNow = `End them now: ${commandFor(paths, "loop stop", "--now")}`;
  if (verb === "resume" && isDraining(paths)) {
    tell?.(`The loop is stopping, and is resumed once its running items have finished. ${endNow}`);
    while (isDraining(paths)) await delay(100);
  }
  const deadline = Date.now() + STOPPING_PATIENCE_MS;
  while (inspectLock(paths).alive) {
    const saved = readSavedRun(paths);
    const isEnding =
      saved?.snapshot && saved.state && (isIn(saved, "stopping") || !isLive(saved.state.status));
    if (!isEnding) return;
    if (Date.now() > deadline) {
      throw new RaufError(
        "LOCK_CONFLICT",
        `The loop is stopping, once its running items have finished. Try again then.\nWatch it: ${commandFor(paths, "follow")}\n${endNow}`,
        { pid: inspectLock(paths).pid },
      );
    }
    await delay(20);
  }
}

function isDraining(paths: BacklogPaths): boolean {
  const saved = inspectLock(paths).alive ? readSavedRun(paths) : undefined;
  return saved !== undefined && isIn(saved, "stopping.draining");
}

function removeGitLocks({ top, gitDir, commonDir }: Checkout, since: number): void {
  const refs = path.join(commonDir, "refs");
  const refFolders = readdirSync(refs, { recursive: true, encoding: "utf8" }).map((name) =>
    path.dirname(path.join(refs, name)),
  );
  removeStaleLocks(
    top,
    [...new Set([gitDir, commonDir, path.join(commonDir, "reftable"), ...refFolders])],
    since,
  );
}

function refuseForeign(
  paths: BacklogPaths,
  records: Pick<AttemptRecord, "itemId" | "backlog">[],
): void {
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

import { RaufError } from "../../schemas/error.ts";
import type { DerivedStatus } from "../../schemas/status.ts";
import { readCommitsAndSquashes } from "../backlog/item-commits.ts";
import { branchesOf, withVerdicts } from "../backlog/landed/follow-git.ts";
import { verdictsOn } from "../backlog/landed/verdicts.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { readRun } from "../events/read-run.ts";
import { tryGit } from "../git/git.ts";
import { RECORD_BACKLOG } from "../landing/commit-message.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { deriveStatus } from "./derive-status.ts";

/** The status with git's word on what has landed, and the backlog as that leaves it. It writes nothing. */
export async function branchStatus(store: BacklogStore) {
  const { paths } = store;
  // A live run keeps the backlog in line itself.
  const asked = inspectLock(paths).alive ? undefined : itemsIfAny(store);
  // On a large project both take a while, so the event log is read as git works.
  const [commits] = await Promise.all([
    asked && readCommitsAndSquashes(paths, asked),
    Promise.resolve(paths.eventsLog).then(readRun),
  ]);
  const verdicts = asked && commits ? await verdictsOn(paths, asked, commits) : [];
  const read = () => withVerdicts(store.read(), verdicts);
  const elsewhere = branchesOf(verdicts);
  const status: DerivedStatus = {
    ...deriveStatus(paths, { read }),
    ...(elsewhere.length > 0 && { elsewhere }),
  };
  const isNewClone = status.loopState === "IDLE" && status.stateSource === "none";
  if (isNewClone && status.backlogSummary.needsHuman > 0 && (await isFromRun(paths)))
    status.loopState = "PAUSED_HUMAN";
  // A backlog that cannot be read counts no items.
  const items = status.backlogSummary.total > 0 ? read().items : [];
  return { status, verdicts, commits, items, read };
}

/** Whether a run committed the backlog last. Then its questions are that run's, though its state is not here. */
async function isFromRun({ projectPath, backlog }: BacklogPaths): Promise<boolean> {
  const { stdout } = await tryGit(projectPath, [
    "log",
    "-1",
    "--no-show-signature",
    "--format=%B",
    "--",
    backlog,
  ]);
  return stdout.includes(RECORD_BACKLOG) || /^Rauf-Item: /m.test(stdout);
}

/** `deriveStatus` explains a backlog that cannot be read. */
function itemsIfAny(store: BacklogStore) {
  try {
    return store.read().items;
  } catch (error) {
    if (error instanceof RaufError) return [];
    throw error;
  }
}

import { cpSync, existsSync, mkdirSync, renameSync } from "node:fs";
import path from "node:path";
import { someOf } from "../../schemas/text.ts";
import type { Checkout } from "../git/checkout.ts";
import { fieldsOf, git, tryGit } from "../git/git.ts";
import { AS_BYTES, named, pathList, statusOf, toBytes, toText } from "../git/status.ts";
import { NO_HOOKS, PATHS_FROM_INPUT, setRef } from "../git/trees.ts";
import { FILE_MODE, withFile } from "../git/with-file.ts";
import { checkoutFiles } from "../store/checkout-files.ts";
import { type LandingRecord, writeLandingRecord } from "../store/landing-record.ts";
import { backlogNameOf, ownPaths } from "../store/own-paths.ts";
import { queuedRefOf } from "../store/parked.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { remove } from "../system/files.ts";
import { together } from "../system/together.ts";
import { leftTheBranch } from "./branch.ts";
import { withIndexLock } from "./index-lock.ts";
import { makeCommit } from "./make-commit.ts";
import {
  filesInTheWay,
  moveFiles,
  moveSubmodules,
  planMoves,
  sparingIgnored,
} from "./move-files.ts";
import { requireCheckout, unfinishedOperation } from "./readiness.ts";

export interface LandingRequest extends Pick<
  LandingRecord,
  "itemId" | "workRef" | "verified" | "completedAt" | "branch"
> {
  /** Has the tree that passed, which was built on `onto`. */
  commit: string;
  onto: string;
  message: string;
  /** The backlog as the commit is to have it, if git tracks it. */
  backlog: string;
}

export type Landing =
  | { kind: "landed"; record: LandingRecord; submodulesBehind: string[] }
  /** The branch has changed since the tree was built. */
  | { kind: "stale" }
  | { kind: "obstructed"; obstacle: string };

/**
 * Commits a tree on the branch, and brings the checkout to that commit without touching anything of
 * the user's. The landing's record stays until the caller has noted the result and removes it.
 */
export async function landCommit(
  paths: BacklogPaths,
  request: LandingRequest,
  signal?: AbortSignal,
): Promise<Landing> {
  const checkout = requireCheckout(paths);
  const landing = await withIndexLock(
    checkout,
    () => landUnderLock(paths, checkout, request),
    signal,
  );
  return (
    landing ?? { kind: "obstructed", obstacle: "another program holds git's index.lock. End it" }
  );
}

/** Completes a landing that was cut short, if it still can be. Returns whether its commit is on the branch. */
export async function completeLanding(
  paths: BacklogPaths,
  record: LandingRecord,
): Promise<boolean> {
  const checkout = requireCheckout(paths);
  const { top } = checkout;
  const { branch, parent, commit, files } = record;
  await withIndexLock(checkout, async () => {
    const { head, onBranch } = await positionOf(checkout, branch);
    if (!onBranch || head !== parent || !(await tryGit(top, ["cat-file", "-e", commit])).ok) return;
    const inCopy = copyIndex(checkout);
    const staged = new Set(
      fieldsOf(await git(top, ["diff-index", "--cached", "--name-only", "-z", parent], AS_BYTES)),
    );
    const ours = [
      ...files.filter(({ bytes }) => !staged.has(bytes)),
      named(ownPaths(paths).backlog),
    ];
    await inCopy(
      ["--literal-pathspecs", "reset", "--quiet", commit, ...PATHS_FROM_INPUT],
      pathList(ours),
    );
    await switchOver(paths, checkout, record, inCopy);
  });
  remove(paths.landingFiles);
  return (await tryGit(top, ["merge-base", "--is-ancestor", commit, `refs/heads/${branch}`])).ok;
}

async function landUnderLock(
  paths: BacklogPaths,
  checkout: Checkout,
  request: LandingRequest,
): Promise<Landing> {
  const { top, gitDir } = checkout;
  const { itemId, workRef, verified, completedAt, branch, onto, message } = request;
  const { backlog: backlogName } = ownPaths(paths);
  const [{ head: parent, onBranch }, withBacklog] = await together([
    positionOf(checkout, branch),
    withFile(top, request.commit, { name: backlogName, text: request.backlog }),
  ]);
  if (!onBranch) throw leftTheBranch(checkout, branch);
  if (unfinishedOperation(checkout))
    return { kind: "obstructed", obstacle: "a merge of yours is under way. Finish it" };
  if (parent !== onto && !(await differsOnlyIn(top, backlogName, onto, parent)))
    return { kind: "stale" };

  const tree = withBacklog?.tree ?? `${request.commit}^{tree}`;
  // git leaves a file alone if the index has its new version already, so the live backlog stays.
  const newBacklog = withBacklog
    ? ["--add", "--cacheinfo", FILE_MODE, withBacklog.blob, backlogName]
    : [];
  const inCopy = copyIndex(checkout);
  const [commit, planned] = await together([
    makeCommit(checkout, { parent, tree, message }),
    planMoves(top, parent, tree),
    inCopy(["update-index", "-q", ...newBacklog, "--refresh"]),
  ]);
  const moves = planned.filter(({ bytes }) => bytes !== toBytes(backlogName));
  const merge = ["read-tree", "-m", "-u", "--no-recurse-submodules", parent, commit];
  try {
    await inCopy([...merge, "--dry-run"]);
  } catch (error) {
    const touched = moves.map(({ bytes }) => toText(bytes));
    const edited = (await statusOf(top)).changes.map((change) => change.path);
    const overlap = edited.filter((name) =>
      touched.some((other) => `${name}/`.startsWith(`${other}/`) || other.startsWith(`${name}/`)),
    );
    const mentioned = touched.filter((name) => String(error).includes(`'${name}'`));
    if (overlap.length + mentioned.length === 0) throw error;
    return inTheWay(overlap.length > 0 ? overlap : mentioned);
  }
  const staging = paths.landingFiles;
  remove(staging);
  mkdirSync(staging, { recursive: true });
  await inCopy(["-C", staging, `--git-dir=${gitDir}`, "--work-tree=.", ...merge]);
  const files = await sparingIgnored(moves, gitDir, staging);
  const obstacles = filesInTheWay(files, top, staging);
  if (obstacles.length > 0) {
    remove(staging);
    return inTheWay(obstacles);
  }
  const record = {
    backlog: backlogNameOf(paths),
    itemId,
    workRef,
    verified,
    completedAt,
    branch,
    parent,
    commit,
    files,
  };
  // Once a file has moved only this commit can complete the landing, so no gc may take it.
  await setRef(top, queuedRefOf({ ref: workRef }), commit);
  writeLandingRecord(checkout, record);
  const submodulesBehind = await switchOver(paths, checkout, record, inCopy);
  remove(staging);
  return { kind: "landed", record, submodulesBehind };
}

/** The branch moves last, so a checkout that is left half way shows edits, and never their undoing. */
async function switchOver(
  paths: BacklogPaths,
  checkout: Checkout,
  record: LandingRecord,
  inCopy: InCopy,
) {
  const { top, gitDir } = checkout;
  const { itemId, branch, parent, commit, files } = record;
  moveFiles(files, top, paths.landingFiles);
  const submodulesBehind = await moveSubmodules(files, top, commit);
  await inCopy(["update-index", "-q", "--refresh"]);
  renameSync(checkoutFiles(checkout).scratchIndex, path.join(gitDir, "index"));
  await git(top, [
    ...NO_HOOKS,
    "update-ref",
    "-m",
    `rauf: land item ${itemId}`,
    `refs/heads/${branch}`,
    commit,
    parent,
  ]);
  return submodulesBehind;
}

type InCopy = (args: string[], input?: Buffer) => Promise<string>;

/** Gives a way to run git on a copy of the checkout's index. */
function copyIndex(checkout: Checkout): InCopy {
  const [index, copy] = [path.join(checkout.gitDir, "index"), checkoutFiles(checkout).scratchIndex];
  for (const leftover of [copy, `${copy}.lock`]) remove(leftover);
  // git tells by an index's own time which of its entries it must check again.
  if (existsSync(index)) cpSync(index, copy, { preserveTimestamps: true });
  const own = [...NO_HOOKS, "-c", "core.fsmonitor=false"];
  return (args, input) =>
    git(checkout.top, [...own, ...args], { env: { GIT_INDEX_FILE: copy }, input });
}

/** Whether two commits have the same files, and the same content in all but this one. */
async function differsOnlyIn(top: string, name: string, one: string, other: string) {
  const changes = await git(top, ["diff-tree", "-r", "-z", "--name-status", one, other]);
  return changes === "" || changes === `M\0${name}\0`;
}

async function positionOf({ top }: Checkout, branch: string) {
  const [head = "", ref] = (
    await git(top, ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"])
  ).split("\n");
  return { head, onBranch: ref === `refs/heads/${branch}` };
}

function inTheWay(files: string[]): Landing {
  return {
    kind: "obstructed",
    obstacle: `your uncommitted edits are in the way: ${someOf(files)}. Commit, stash or move them`,
  };
}

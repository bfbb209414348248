import { setFilesAside } from "../../store/set-aside.ts";
import { type Change, someOf, survey } from "../../git/survey.ts";
import { onPaths, stage } from "../../git/trees.ts";
import { foldAgentCommits, headHasMoved, quitOperations } from "./agent-commits.ts";
import { restoreOwnFiles } from "./kept-files.ts";
import { merge } from "./merge.ts";
import { ownerOfChanges } from "./ownership.ts";
import type { Slot } from "./slot.ts";
import { repairWorktree } from "./worktree.ts";
import { bringNotesHome } from "./worktree-files.ts";

export interface Capture {
  tree: string;
  /** The item's changes. */
  changes: Change[];
  ignored: string[];
  /** Why the working tree cannot be committed as it was left. */
  problem?: string;
}

/**
 * Stages the item's work, and only that, on the commit that the slot started from, whatever was
 * done to HEAD, the index and rauf's own files. With `trackedOnly`, new files stay unstaged.
 */
export async function capture(slot: Slot, { trackedOnly = false } = {}): Promise<Capture> {
  const { directory, repository } = slot;
  const { itemId, editing } = slot.record;
  if (editing) await tidyAfterAgent(slot);
  let state = await survey(directory);
  let madeFrom = slot.record.base;
  if (headHasMoved(slot, state)) {
    madeFrom = await foldAgentCommits(slot, state);
    state = await survey(directory);
  }

  const ownerOf = ownerOfChanges(slot);
  const foreign = state.changes.filter((change) => ownerOf(change) !== "work");
  const staged = foreign.filter((change) => change.staged);
  await onPaths(directory, ["reset", "--quiet", "HEAD"], staged);
  if (staged.length > 0) state = await survey(directory);
  const runners = state.changes.filter((change) => ownerOf(change) === "runner");
  const tracked = runners.filter((change) => !change.untracked);
  await onPaths(directory, ["restore", "--worktree"], tracked);

  const work = state.changes.filter((change) => ownerOf(change) === "work");
  const nested = work.filter(isNestedRepository);
  const changes = work.filter((change) => !nested.includes(change));
  let problem = dirtySubmodules(changes);
  if (nested.length > 0) {
    const stagedLinks = nested.filter((change) => change.staged);
    await onPaths(directory, ["reset", "--quiet", "HEAD"], stagedLinks);
    const names = nested.map((change) => change.path);
    const folder = setFilesAside(repository.paths, itemId, directory, names);
    problem = `A nested git repository cannot be committed. ${someOf(names)} was moved to ${folder}`;
    repository.notice(problem, itemId, "warning");
  }
  const wanted = changes.filter((change) => change.unstaged && !(trackedOnly && change.untracked));
  await stage(directory, wanted);
  slot.tree = await slot.git(["write-tree"]);
  const untouched = state.changes.filter((change) => ownerOf(change) === "untouchable");
  const outside = [...state.ignored, ...untouched.map((change) => change.path)];
  slot.seen = { at: Date.now(), tree: slot.tree, outside };

  const { base, merged } = slot.record;
  if (!merged && changes.some((change) => change.unmerged)) slot.save({ merged: true });
  // The agent went back to an older commit, so its files lack what has landed since.
  if (madeFrom !== base) {
    await merge(slot, { ancestor: madeFrom, present: slot.tree, incoming: base });
  }
  return { tree: slot.tree, changes, ignored: state.ignored, problem };

  function isNestedRepository(change: Change): boolean {
    if (change.untracked) return change.path.endsWith("/");
    return change.newSubmodule && !work.some((other) => other.path === ".gitmodules");
  }
}

async function tidyAfterAgent(slot: Slot): Promise<void> {
  const { repository } = slot;
  const { itemId } = slot.record;
  if (!slot.inPlace) await repairWorktree(slot);
  await quitOperations(slot);
  if (!slot.inPlace) return bringNotesHome(slot);
  for (const message of restoreOwnFiles(repository.paths, itemId)) {
    repository.notice(message, itemId, "warning");
  }
}

function dirtySubmodules(changes: Change[]): string | undefined {
  const names = changes.filter((change) => change.dirtyInside).map((change) => change.path);
  if (names.length === 0) return undefined;
  return `Changes inside a submodule cannot go into this repository's commit: ${someOf(names)}. Commit them there, or undo them.`;
}

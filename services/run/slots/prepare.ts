import type { Item } from "../../../schemas/backlog.ts";
import { RaufError } from "../../../schemas/error.ts";
import { leftTheBranch } from "../../landing/branch.ts";
import { git } from "../../git/git.ts";
import { usersChanges } from "../../landing/own-files.ts";
import { belongsTo, type Parked, standingClaim } from "../../store/parked.ts";
import { notReady, unfinishedOperation } from "../../landing/readiness.ts";
import { someOf, survey } from "../../git/survey.ts";
import { changedPaths } from "../../git/trees.ts";
import { restoreTree } from "./clear.ts";
import { setUp } from "./commands.ts";
import { merge, placeOn, switchTree } from "./merge.ts";
import { outsideGit, pathTest } from "./ownership.ts";
import type { Repository } from "./repository.ts";
import type { Slot } from "./slot.ts";
import { updateSubmodules } from "./submodules.ts";
import { ensureWorktree } from "./worktree.ts";
import { copyIgnoredFiles } from "./worktree-files.ts";

const JUST_NOW_MS = 250;

/** Readies a slot for an item's attempt: the branch's head, with the item's earlier edits on top. */
export async function prepare(slot: Slot, item: Item, signal: AbortSignal): Promise<void> {
  if (slot.occupied) return prepareRetry(slot);
  await occupy(slot, item.id, item, signal);
  const underItsId = await slot.repository.parkedWork(item.id);
  const parked = underItsId.findLast((work) => belongsTo(work, item)) ?? underItsId.at(-1);
  if (!parked) return;
  const tree = belongsTo(parked, item) ? await bringBack(slot, parked) : undefined;
  if (tree === undefined) {
    slot.save({ leftParked: parked.ref });
    const message = `The parked work no longer applies, so the item starts clean. See it with: git show ${parked.ref}`;
    return slot.repository.notice(message, item.id);
  }
  const work = { base: slot.record.base, tree };
  const { agentMessages } = parked;
  slot.save({ work, agentMessages, claim: standingClaim(parked, item), merged: true });
}

/** Takes a slot with a clean tree at the branch's head. */
export function occupy(slot: Slot, id: string, item: Item | undefined, signal: AbortSignal) {
  return slot.inPlace ? occupyCheckout(slot, id) : occupyWorktree(slot, id, item, signal);
}

export function headOfBranch({ top, run }: Repository): Promise<string> {
  return git(top, ["rev-parse", "--verify", `refs/heads/${run.branch}`]);
}

async function occupyCheckout(slot: Slot, itemId: string): Promise<void> {
  const { repository, seen } = slot;
  // When one item follows another without a pause, the checkout is as that one has left it.
  if (seen?.commit !== undefined && Date.now() - seen.at < JUST_NOW_MS) {
    return slot.occupy(itemId, seen.commit, seen.outside);
  }
  const state = await survey(repository.top);
  const operation = unfinishedOperation(repository);
  if (operation) throw operation;
  if (state.head === undefined || state.branch !== repository.run.branch) {
    throw leftTheBranch(repository, repository.run.branch);
  }
  const edits = (await usersChanges(repository.paths, repository, state))
    .filter((change) => !change.untracked)
    .map((change) => change.path);
  if (edits.length > 0) {
    throw notReady(
      `Files were changed in the checkout between two items: ${someOf(edits)}. Commit or stash them, then resume.`,
    );
  }
  slot.occupy(itemId, state.head, [...state.ignored, ...state.changes.map((it) => it.path)]);
}

async function occupyWorktree(slot: Slot, id: string, item: Item | undefined, signal: AbortSignal) {
  const { directory, repository } = slot;
  const head = await headOfBranch(repository);
  const isNew = await ensureWorktree(slot, head);
  if (!isNew && !slot.wasUsed) await saveStrayEdits(slot, id);
  await Promise.all([slot.git(["read-tree", "--reset", "-u", head]), slot.moveHead(head)]);
  await updateSubmodules(slot);

  let outside = isNew ? [] : outsideGit(await survey(directory));
  const copies = await copyIgnoredFiles(slot, item, outside);
  const setup = await setUp(slot, id, signal);
  if (setup && !setup.passed) {
    const { setupCommand } = repository.run.options;
    throw new RaufError(
      "SETUP_FAILED",
      `The set-up command (${setupCommand}) ${setup.ending} in ${directory}:\n${setup.outputTail}\nNo item was charged. Correct options.setup in .rauf.json, then resume.`,
    );
  }
  if (setup) await slot.git(["read-tree", "--reset", "-u", head]);
  if (setup || copies > 0) outside = outsideGit(await survey(directory));
  slot.occupy(id, head, outside);
}

/** Somebody may have worked in a worktree between two runs. */
async function saveStrayEdits(slot: Slot, itemId: string): Promise<void> {
  const state = await survey(slot.directory);
  const backlog = slot.repository.nameOf(slot.repository.paths.backlog);
  const edited = state.changes.some((change) => !change.untracked && change.path !== backlog);
  if (state.head === undefined || !edited) return;
  slot.occupy(itemId, state.head, outsideGit(state));
  await restoreTree(slot, state.head, "found in the worktree");
  slot.vacate();
}

async function prepareRetry(slot: Slot): Promise<void> {
  slot.leaveQueue();
  slot.save({ claim: undefined, landing: undefined });
  const { work, base } = slot.record;
  if (!work) return;
  const head = slot.inPlace ? base : await headOfBranch(slot.repository);
  const { tree, conflicts } = await placeOn(slot, work, head);
  slot.conflicts = conflicts;
  slot.save({ work: { base: head, tree } });
}

/** Gives the tree with the parked work in it, or leaves the slot clean if that does not apply. */
async function bringBack(slot: Slot, parked: Parked): Promise<string | undefined> {
  const { base, protectedPaths } = slot.record;
  const touched = await changedPaths(slot.directory, parked.base, parked.tree);
  // git would overwrite an ignored file without a word.
  if (touched.some(pathTest(protectedPaths))) return undefined;
  const sides = { ancestor: parked.base, present: base, incoming: parked.tree };
  const { tree, conflicts } = await merge(slot, sides);
  if (conflicts.length === 0) return tree;
  await switchTree(slot, base);
  return undefined;
}

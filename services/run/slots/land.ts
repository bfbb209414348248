import type { OutputOf } from "../../../machines/effect.ts";
import type { ItemEffects, Landed } from "../../../machines/item-effects.ts";
import type { Item } from "../../../schemas/backlog.ts";
import { summarize } from "../../../schemas/item-facts.ts";
import { changeItem, findItem, withStatus } from "../../backlog/transitions.ts";
import { fieldsOf, git } from "../../git/git.ts";
import { findItemCommit, withoutRunsCommits } from "../../git/history.ts";
import { changedPaths } from "../../git/trees.ts";
import { commandFor } from "../../store/paths.ts";
import { capture } from "./capture.ts";
import { dropParkedWork, restoreTree } from "./clear.ts";
import { commitItem, overlookBacklog, stageBacklog } from "./commit.ts";
import { checkoutIsAt, type FastForward, fastForward } from "./fast-forward.ts";
import type { Slot } from "./slot.ts";
import { placeOf, requeueAs } from "./stack.ts";
import { adoptWrittenFiles } from "./torn-checkout.ts";

type Landing = OutputOf<ItemEffects["land"]>;

/** Commits the verified tree on the run's branch, and marks the item done. */
export async function land(slot: Slot, signal: AbortSignal): Promise<Landing> {
  const { repository } = slot;
  const { tree, turn } = placeOf(slot);
  const parent = await turn;
  if (parent === undefined) return { kind: "stale" };
  const done = withStatus(findItem(repository.store.read(), slot.record.itemId), "done");
  const moved = slot.record.base !== parent;
  const landing = { parent, tree, completedAt: done.completedAt };
  slot.save({ base: parent, landing });

  const { amended } = slot;
  const hooks = await repository.hooks();
  if (amended?.parent === parent && amended.tree === tree) {
    await slot.moveHead(amended.commit);
    await slot.git(["read-tree", "-m", "-i", amended.commit]);
  } else {
    await Promise.all([moved && slot.moveHead(parent), stageBacklog(slot, done)]);
    const refusal = await commitItem(slot, done, hooks, signal);
    if (refusal) {
      requeueAs(slot, await takeBack(slot));
      slot.leaveQueue();
      if (refusal.kind === "failed") slot.save({ claim: undefined });
      return refusal;
    }
  }

  const { commit, files } = await describeCommit(slot, "HEAD");
  if (
    hooks.present &&
    repository.run.options.verifyCommand &&
    !(await hasTree(slot, commit, tree))
  ) {
    await slot.moveHead(parent);
    const changed = await takeBack(slot);
    requeueAs(slot, changed);
    if (await hasTree(slot, commit, changed)) slot.amended = { commit, parent, tree: changed };
    return { kind: "changed" };
  }
  if (!slot.inPlace) {
    slot.save({ landing: { ...landing, commit } });
    const result = await fastForward(repository, parent, commit);
    if (result.kind !== "ok") return stayBehind(slot, commit, result);
  }
  if (slot.seen?.tree === tree) slot.seen.commit = commit;
  return finish(slot, commit, files, hooks.present);
}

/** Finds out whether an item that was cut short has landed, and if so finishes the landing. */
export async function recoverLanding(slot: Slot, itemId: string): Promise<Landed | undefined> {
  const { repository } = slot;
  const { top, paths } = repository;
  if (!slot.occupied) return landedEarlier(slot, itemId);
  const { landing, branch } = slot.record;
  if (!landing) return undefined;
  await overlookBacklog(slot, false);
  const { parent, tree } = landing;
  if (landing.commit !== undefined && (await checkoutIsAt(repository, parent))) {
    await adoptWrittenFiles(top, parent, landing.commit);
    // If git will not, the work is parked, and its next landing reports why.
    await fastForward(repository, parent, landing.commit).catch(() => {});
  }
  const range = `${parent}..refs/heads/${branch}`;
  const commit = await findItemCommit(top, range, { backlog: paths.name, itemId });
  if (commit === undefined) return undefined;
  // A hook may have changed files that nobody has verified. Parking takes such a commit back, unless
  // the user has built on it.
  const unverified = slot.inPlace && !(await hasTree(slot, commit, tree));
  if (unverified && (await withoutRunsCommits(top, branch, parent)) === parent) return undefined;
  return finish(slot, commit, (await describeCommit(slot, commit)).files, false);
}

/** The landing was complete, and only the news of it was lost. */
async function landedEarlier(slot: Slot, itemId: string): Promise<Landed | undefined> {
  const { items } = slot.repository.store.read();
  const isDone = items.some((item) => item.id === itemId && item.status === "done");
  const commit = isDone ? await slot.repository.commitOf(itemId) : undefined;
  if (commit === undefined) return undefined;
  return landed(commit, (await describeCommit(slot, commit)).files, items);
}

async function finish(
  slot: Slot,
  commit: string,
  files: number,
  hooksRan: boolean,
): Promise<Landed> {
  const { repository } = slot;
  const { itemId, landing } = slot.record;
  const { items } = await repository.store.update((backlog) =>
    changeItem(backlog, itemId, (item) =>
      item.status === "in_progress"
        ? { ...withStatus(item, "done"), completedAt: landing?.completedAt }
        : item,
    ),
  );
  repository.landed.set(itemId, commit);
  slot.place?.settle(commit);
  if (hooksRan) {
    slot.save({ base: commit });
    await restoreTree(slot, commit, "left by a git hook");
  }
  await dropParkedWork(slot);
  slot.vacate();
  return landed(commit, files, items);
}

function landed(commitSha: string, filesChanged: number, items: Item[]): Landed {
  const { done: doneCount, total: totalCount } = summarize(items);
  return { kind: "landed", commitSha, filesChanged, doneCount, totalCount, at: Date.now() };
}

/** After a commit that does not stand: the tree as the hooks have left it, without the backlog. */
async function takeBack(slot: Slot): Promise<string> {
  slot.save({ landing: undefined });
  const { tree, changes } = await capture(slot, { trackedOnly: true });
  if (changes.some((change) => change.untracked))
    await restoreTree(slot, tree, "left by a git hook");
  return tree;
}

async function stayBehind(slot: Slot, commit: string, result: FastForward): Promise<Landing> {
  slot.leaveQueue();
  slot.save({ base: commit, landing: undefined });
  slot.tree = undefined;
  if (result.kind !== "obstructed") return { kind: "stale" };
  const resume = commandFor(slot.repository.paths, "resume");
  const reason = `Its work is verified, but your uncommitted edits are in the way: ${result.files}. Commit or stash them, then run: ${resume}`;
  return { kind: "obstructed", reason };
}

async function describeCommit(slot: Slot, name: string) {
  const { repository } = slot;
  const args = ["diff-tree", "-r", "--name-only", "-z", "--always", name];
  const directory = name === "HEAD" ? slot.directory : repository.top;
  const [commit = "", ...files] = fieldsOf(await git(directory, args));
  const backlog = repository.nameOf(repository.paths.backlog);
  return { commit, files: files.filter((file) => file !== backlog).length };
}

/** Whether a commit holds a tree, the backlog apart. */
async function hasTree({ repository }: Slot, commit: string, tree: string): Promise<boolean> {
  const backlog = repository.nameOf(repository.paths.backlog);
  return (await changedPaths(repository.top, tree, commit)).every((file) => file === backlog);
}

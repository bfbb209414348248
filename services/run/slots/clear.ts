import path from "node:path";
import type { Item } from "../../../schemas/backlog.ts";
import { git } from "../../git/git.ts";
import { park } from "../../store/parked.ts";
import { retireParked } from "../../store/retire-parked.ts";
import { setCommitAside, setFilesAside } from "../../store/set-aside.ts";
import { someOf, survey } from "../../git/survey.ts";
import { changedPaths, commitAside, treeOf } from "../../git/trees.ts";
import { capture } from "./capture.ts";
import { switchTree } from "./merge.ts";
import { pathTest } from "./ownership.ts";
import type { Slot } from "./slot.ts";
import { gitDirOf, repairWorktree } from "./worktree.ts";

/**
 * Parks the slot's work under a ref, then restores the clean tree. Without an item, as after a
 * review, the work is only set aside. It can be run again after a crash at any point.
 */
export async function parkAndClear(slot: Slot, item: Item | undefined, keepClaim: boolean) {
  if (!slot.occupied) return;
  const { repository } = slot;
  slot.leaveQueue();
  repository.queue.stopResolving(slot);
  if (!slot.inPlace) await repairWorktree(slot);
  const hasFiles = slot.inPlace || gitDirOf(slot) !== undefined;
  if (slot.record.editing && hasFiles) {
    const { tree } = await capture(slot);
    slot.save({ editing: false, work: { base: slot.record.base, tree } });
  }

  const { itemId, work, claim, agentMessages, leftParked } = slot.record;
  if (work && work.tree !== (await treeOf(repository.top, work.base))) {
    if (item) {
      const previous = (await repository.parkedWork(itemId)).at(-1);
      const parcel = { ...work, claim: keepClaim ? claim : undefined, agentMessages, leftParked };
      const { ref } = await park(repository, item, parcel, previous);
      repository.parkedWorkChanged();
      const files = someOf(await changedPaths(repository.top, work.base, work.tree));
      repository.emit({ type: "item_parked", itemId, ref, files });
    } else {
      await saveAside(slot, work.base, work.tree, "changed by the agent");
    }
  }
  if (hasFiles) await restoreTree(slot, undefined, "changed outside the agent's turn");
  slot.vacate();
}

/** For an item that has landed. Parked work that it did not build on is set aside first. */
export async function dropParkedWork({ repository, record }: Slot): Promise<void> {
  const parked = await repository.parkedWork(record.itemId);
  if (parked.length === 0) return;
  const unused = [record, ...parked].map(({ leftParked }) => leftParked);
  const { items } = repository.store.read();
  await retireParked(repository.paths, parked, items, ({ ref }) => unused.includes(ref));
  repository.parkedWorkChanged();
}

/**
 * Makes the slot hold a tree, by default HEAD's. Anything else that it holds is saved first, unless
 * it is the item's work or a tree of the queue.
 */
export async function restoreTree(slot: Slot, wanted: string | undefined, origin: string) {
  const { directory, repository } = slot;
  const known = slot.tree ?? slot.record.work?.tree;
  const { tree, changes, ignored } = await capture(slot);
  const { base, itemId, protectedPaths } = slot.record;
  const target = await treeOf(directory, wanted ?? base);
  if (tree !== target && tree !== known) await saveAside(slot, known ?? target, tree, origin);
  for (const change of changes.filter(({ dirtyInside }) => dirtyInside)) {
    await git(path.join(directory, change.path), ["stash", "push", "--include-untracked"]);
    repository.notice(`The changes inside ${change.path} are in its stash.`, itemId, "warning");
  }
  await switchTree(slot, target);

  // Files that only the work's own .gitignore hid would now pass for the user's.
  const isProtected = pathTest(protectedPaths);
  const hidden = ignored.filter((name) => !isProtected(name));
  if (tree === target || hidden.length === 0) return;
  const stillIgnored = pathTest((await survey(directory)).ignored);
  const exposed = hidden.filter((name) => !stillIgnored(name));
  if (exposed.length === 0) return;
  const folder = setFilesAside(repository.paths, itemId, directory, exposed);
  repository.notice(`Moved ${someOf(exposed)} to ${folder}: no longer ignored.`, itemId);
}

async function saveAside(slot: Slot, before: string, tree: string, origin: string): Promise<void> {
  const { top, paths } = slot.repository;
  const { base, itemId } = slot.record;
  const parent = await commitAside(top, { base, tree: await treeOf(top, before) }, "Before");
  const commit = await commitAside(top, { base: parent, tree }, `Files ${origin}`);
  const ref = await setCommitAside(paths, itemId, commit);
  const files = someOf(await changedPaths(top, before, tree));
  slot.repository.notice(
    `Set aside files ${origin}: ${files}. See them with: git show ${ref}`,
    itemId,
  );
}

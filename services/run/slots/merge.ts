import path from "node:path";
import { gitFailure, tryGit } from "../../git/git.ts";
import { survey } from "../../git/survey.ts";
import { stage, type Work } from "../../git/trees.ts";
import { readText, writeAtomic } from "../../system/files.ts";
import type { Slot } from "./slot.ts";
import { updateSubmodules } from "./submodules.ts";

const ATTRIBUTES = "**/.rauf/progress.md merge=union\n";

interface Sides {
  ancestor: string;
  /** What the slot holds now. */
  present: string;
  incoming: string;
}

/** Makes the index and the files hold a tree. Only files that differ are touched. */
export async function switchTree(slot: Slot, tree: string): Promise<void> {
  if (slot.tree === tree) return;
  // In the checkout, the backlog differs from the index and must stay as it is.
  if (slot.inPlace) await tryGit(slot.directory, ["update-index", "-q", "--refresh"]);
  slot.tree = undefined;
  await slot.git(["read-tree", slot.inPlace ? "-m" : "--reset", "-u", tree]);
  slot.tree = tree;
  await updateSubmodules(slot);
}

/** Puts work on top of another commit. Returns its new tree, and the files that got conflict markers. */
export async function placeOn(slot: Slot, work: Work, onto: string) {
  await switchTree(slot, work.tree);
  const sides = { ancestor: work.base, present: work.tree, incoming: onto };
  const result = onto === work.base ? { tree: work.tree, conflicts: [] } : await merge(slot, sides);
  if (slot.record.base !== onto) {
    slot.save({ base: onto });
    await slot.moveHead(onto);
  }
  return result;
}

/** Merges into the index and the files, and stages conflicts with their markers. */
export async function merge(slot: Slot, { ancestor, present, incoming }: Sides) {
  const { directory } = slot;
  const attributes = path.join(slot.repository.gitDir, "rauf", "attributes");
  if (readText(attributes) !== ATTRIBUTES) writeAtomic(attributes, ATTRIBUTES);
  const args = [
    // With any other style, a union drops the lines that two notes have in common.
    ...["-c", "merge.conflictStyle=diff3", "-c", `core.attributesFile=${attributes}`],
    ...["merge-recursive", ancestor, "--", present, incoming],
  ];
  const env = { [`GITHEAD_${present}`]: "this item", [`GITHEAD_${incoming}`]: "already landed" };
  slot.tree = undefined;
  const result = await tryGit(directory, args, { env });
  if (!result.ok && result.exitCode !== 1) throw gitFailure(directory, args, result);
  const unmerged = result.ok ? [] : (await survey(directory)).changes.filter((it) => it.unmerged);
  await stage(directory, unmerged);
  if (!result.ok) slot.save({ merged: true });
  const tree = await slot.git(["write-tree"]);
  slot.tree = tree;
  await updateSubmodules(slot);
  const conflicts = unmerged.map((change) => change.path);
  return { tree, conflicts: result.ok || conflicts.length > 0 ? conflicts : ["(moved files)"] };
}

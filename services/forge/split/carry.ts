import { devNull } from "node:os";
import { git } from "../../git/git.ts";
import { mergeOnto } from "../../git/merge.ts";
import { commitAside, NO_HOOKS, treeOf } from "../../git/trees.ts";
import { ownPaths } from "../../store/own-paths.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { splitIndexFile } from "../../store/pull-requests.ts";
import { remove } from "../../system/files.ts";
import type { BranchCommit } from "../commits.ts";

/** A commit without its changes to rauf's files, in which every part would conflict with every other. */
export interface CommitToCarry extends BranchCommit {
  base: string;
  commit: string;
}

export type Carried =
  | { conflict: CommitToCarry; files: string[] }
  | { conflict?: undefined; steps: { tree: string; message: string }[] };

/** Leaves out the commits that change nothing else. */
export async function changesOf(
  paths: BacklogPaths,
  top: string,
  commits: BranchCommit[],
): Promise<CommitToCarry[]> {
  const inIndex = ownIndex(paths, top);
  const changes: CommitToCarry[] = [];
  for (const commit of commits) {
    const base = `${commit.sha}^`;
    await inIndex("read-tree", commit.sha);
    await inIndex("reset", "--quiet", "--no-refresh", base, "--", ...ownPaths(paths).all);
    const tree = await inIndex("write-tree");
    if (tree === (await treeOf(top, base))) continue;
    changes.push({ ...commit, base, commit: await commitAside(top, { base, tree }, "A change") });
  }
  return changes;
}

/** The trees that the changes make of a commit, one after another. A change that is there already makes none. */
export async function carry(top: string, changes: CommitToCarry[], onto: string): Promise<Carried> {
  const steps = [];
  let tip = onto;
  for (const change of changes) {
    const { tree, conflicts } = await mergeOnto(top, change, tip, devNull);
    if (conflicts.length > 0) return { conflict: change, files: conflicts };
    if (tree === (await treeOf(top, tip))) continue;
    steps.push({ tree, message: change.message });
    tip = await commitAside(top, { base: tip, tree }, "Carried");
  }
  return { steps };
}

/** Gives a way to run git on an index that no landing and no user has. */
function ownIndex(paths: BacklogPaths, top: string) {
  const index = splitIndexFile(paths);
  const inIndex = (...args: string[]) =>
    git(top, [...NO_HOOKS, "-c", "core.splitIndex=false", "--literal-pathspecs", ...args], {
      env: { GIT_INDEX_FILE: index },
    });
  remove(`${index}.lock`);
  return inIndex;
}

import type { Item } from "../../schemas/backlog.ts";
import { isCommitOf, readItemCommits } from "../backlog/item-commits.ts";
import { askGit } from "../backlog/landed/verdicts.ts";
import type { Patch } from "../git/trees.ts";
import { ownPaths } from "../store/own-paths.ts";
import { listParked, workOf } from "../store/parked.ts";
import type { BacklogPaths } from "../store/paths.ts";

export interface ChangeToShow extends Patch {
  source: "landed" | "rejected" | "parked" | "branch";
  /** The commit, the ref of parked work, or the range of a branch. */
  revision: string;
}

/** An item's commits, here or on the branch that has them, and then its parked work. Oldest first. */
export async function findChanges(paths: BacklogPaths, item: Item): Promise<ChangeToShow[]> {
  const [all, verdicts, parked] = await Promise.all([
    readItemCommits(paths, [item]),
    askGit(paths, [item]),
    listParked(paths, item.id),
  ]);
  const commits = [
    ...all.filter((commit) => isCommitOf(item, commit)),
    ...verdicts.flatMap(({ kind, commit }) => (kind === "elsewhere" ? commit : [])),
  ];
  const work = item.status === "done" ? undefined : workOf(item, parked);
  const landed = commits.map(({ sha, revertedBy }): ChangeToShow => ({
    source: revertedBy ? "rejected" : "landed",
    revision: sha,
    base: `${sha}^`,
    tree: sha,
  }));
  return work
    ? [...landed, { source: "parked", revision: work.ref, base: work.base, tree: work.tree }]
    : landed;
}

/** The pathspecs that leave rauf's files out. */
export function withoutOwnFiles(paths: BacklogPaths): string[] {
  return ownPaths(paths).all.map((name) => `:(top,exclude,literal)${name.replace(/\/$/, "")}`);
}

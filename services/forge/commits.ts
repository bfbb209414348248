import { git } from "../git/git.ts";
import { type Commit, commitsFrom, LOG } from "../git/trees.ts";
import { itemIdIn } from "../backlog/trailers.ts";
import type { BacklogPaths } from "../store/paths.ts";

export interface BranchCommit extends Commit {
  /** Absent for a person's commit, and for one that only updates the backlog. */
  itemId?: string;
}

/** Oldest first, without merges. With a file, named from the repository's top, only those that change it. */
export async function commitsIn(
  paths: BacklogPaths,
  range: string,
  file?: string,
): Promise<BranchCommit[]> {
  const only = file === undefined ? [] : [`:(top,literal)${file}`];
  const log = await git(paths.projectPath, [
    ...LOG,
    "--reverse",
    "--topo-order",
    "--no-merges",
    range,
    "--",
    ...only,
  ]);
  return commitsFrom(log).map((commit) => ({
    ...commit,
    itemId: itemIdIn(commit.message, paths.name),
  }));
}

export function itemIdsOf(commits: BranchCommit[]): string[] {
  return [...new Set(commits.flatMap(({ itemId }) => itemId ?? []))];
}

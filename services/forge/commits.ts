import { git } from "../git/git.ts";
import { type Commit, commitsFrom, LOG } from "../git/trees.ts";
import { revertedShas } from "../backlog/landed/reverts.ts";
import { itemIdIn } from "../backlog/trailers.ts";
import type { BacklogPaths } from "../store/paths.ts";

export interface BranchCommit extends Commit {
  /** Absent for a commit that only updates the backlog, and for a person's, unless that reverts an item's. */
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
  const commits: BranchCommit[] = [];
  for (const commit of commitsFrom(log)) {
    const itemId = itemIdIn(commit.message, paths.name) ?? revertedBy(commit, commits)?.itemId;
    commits.push({ ...commit, itemId });
  }
  return commits;
}

/** After a rebase the hash is another, but git has quoted the subject. */
function revertedBy({ message }: Commit, earlier: BranchCommit[]): BranchCommit | undefined {
  const shas = revertedShas(message);
  const quoted = /^Re(?:vert|apply) "(.*)"/.exec(message)?.[1];
  return earlier.findLast(
    (other) =>
      shas.some((sha) => other.sha.startsWith(sha)) ||
      (quoted !== undefined && other.message.startsWith(`${quoted}\n`)),
  );
}

export function itemIdsOf(commits: BranchCommit[]): string[] {
  return [...new Set(commits.flatMap(({ itemId }) => itemId ?? []))];
}

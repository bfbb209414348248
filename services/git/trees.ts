import { fieldsOf, git } from "./git.ts";
import { type Change, pathList } from "./survey.ts";

/** Some work: the tree that it makes of a commit. */
export interface Work {
  base: string;
  tree: string;
}

export async function stage(directory: string, changes: Change[]): Promise<void> {
  // `--remove` looks for the file, and gives up if its folder has become a symbolic link.
  await unstage(
    directory,
    changes.filter((change) => change.missing),
  );
  const present = changes.filter((change) => !change.missing);
  await updateIndex(directory, ["--add", "--remove", "--replace"], present);
}

/** Takes paths out of the index, and leaves their files. */
export function unstage(directory: string, changes: Change[]): Promise<void> {
  return updateIndex(directory, ["--force-remove"], changes);
}

async function updateIndex(directory: string, flags: string[], changes: Change[]): Promise<void> {
  if (changes.length === 0) return;
  await git(directory, ["update-index", ...flags, "-z", "--stdin"], { input: pathList(changes) });
}

/** Runs a git command on exactly these paths, however many there are and whatever they are called. */
export async function onPaths(
  directory: string,
  args: string[],
  changes: Pick<Change, "bytes">[],
): Promise<void> {
  if (changes.length === 0) return;
  await git(directory, ["--literal-pathspecs", ...args, ...PATHS_FROM_INPUT], {
    input: pathList(changes),
  });
}

export const PATHS_FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

export function named(path: string): Pick<Change, "bytes"> {
  return { bytes: Buffer.from(path).toString("latin1") };
}

export function treeOf(directory: string, commit: string): Promise<string> {
  return git(directory, ["rev-parse", `${commit}^{tree}`]);
}

export async function changedPaths(
  directory: string,
  from: string,
  to: string,
  ...filter: string[]
): Promise<string[]> {
  return fieldsOf(
    await git(directory, ["diff-tree", "-r", "--name-only", "-z", ...filter, from, to]),
  );
}

export function pathsWithConflictMarkers(directory: string, work: Work): Promise<string[]> {
  return changedPaths(directory, work.base, work.tree, "-G", "^(<{7}|>{7}|[|]{7}) ");
}

/** A commit that is on no branch, so no hook sees it and nobody signs it. */
export function commitAside(directory: string, work: Work, message: string): Promise<string> {
  return git(directory, ["commit-tree", "--no-gpg-sign", "-p", work.base, work.tree], {
    input: message,
  });
}

import { fieldsOf, git } from "./git.ts";

/** A tree, and the commit that it was made from. */
export interface Patch {
  base: string;
  tree: string;
}

/** With `--literal-pathspecs` before the command, it takes exactly the paths of its input. */
export const PATHS_FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

/** The runner's own moves of refs and files are no occasion for the user's hooks. */
export const NO_HOOKS = ["-c", "core.hooksPath=/dev/null"];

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
    await git(directory, ["diff-tree", "-r", "--name-only", "-z", from, to, ...filter]),
  );
}

/** A commit that is on no branch, so no hook sees it and nobody signs it. */
export function commitAside(
  directory: string,
  { base, tree }: Patch,
  message: string,
): Promise<string> {
  return git(directory, ["commit-tree", "--no-gpg-sign", "-p", base, tree], { input: message });
}

export async function setRef(directory: string, ref: string, commit: string): Promise<void> {
  await git(directory, [...NO_HOOKS, "update-ref", ref, commit]);
}

export async function deleteRefs(directory: string, refs: string[]): Promise<void> {
  if (refs.length === 0) return;
  const input = [...new Set(refs)].map((ref) => `delete ${ref}\n`).join("");
  await git(directory, [...NO_HOOKS, "update-ref", "--stdin"], { input });
}

export interface Commit {
  sha: string;
  message: string;
}

/** The arguments of `git log` whose output `commitsFrom` reads. */
export const LOG = ["log", "--no-show-signature", "-z", "--format=%H %B"];

export function commitsFrom(output: string): Commit[] {
  return fieldsOf(output).map((entry) => {
    const space = entry.indexOf(" ");
    return { sha: entry.slice(0, space), message: entry.slice(space + 1) };
  });
}

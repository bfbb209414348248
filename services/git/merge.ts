import { fieldsOf, gitFailure, tryGit } from "./git.ts";
import { commitAside } from "./trees.ts";

export interface Merged {
  /** It has markers in the files that conflict. */
  tree: string;
  conflicts: string[];
}

/**
 * The tree that a commit's change makes of another commit. No working tree is involved. `base` is
 * the commit's parent, and `attributesFile` has further attributes for the merge.
 */
export async function mergeOnto(
  top: string,
  change: { base: string; commit: string },
  onto: string,
  attributesFile: string,
): Promise<Merged> {
  // `merge-tree` finds its own merge base before git 2.40, so both sides are given the same parent.
  const other = await commitAside(
    top,
    { base: change.base, tree: `${onto}^{tree}` },
    "Already landed",
  );
  const args = [
    // With any other style, a union drops the lines that two notes have in common.
    ...["-c", "merge.conflictStyle=diff3", "-c", `core.attributesFile=${attributesFile}`],
    ...["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", change.commit, other],
  ];
  const result = await tryGit(top, args);
  const [tree, ...conflicts] = fieldsOf(result.stdout);
  if (tree === undefined) throw gitFailure(top, args, result);
  return { tree, conflicts: result.ok || conflicts.length > 0 ? conflicts : ["(moved files)"] };
}

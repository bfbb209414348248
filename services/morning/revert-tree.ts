import { RaufError } from "../../schemas/error.ts";
import { someOf } from "../../schemas/text.ts";
import { commitAside } from "../git/trees.ts";
import { withFile } from "../git/with-file.ts";
import { carryOnto } from "../landing/carry.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { ownPaths } from "../store/own-paths.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";

interface RevertRequest {
  itemId: string;
  /** Oldest first. */
  commits: string[];
  onto: string;
  /** The backlog as the revert is to have it, if git tracks it. */
  backlog: string;
}

/** A commit, on no branch, that undoes an item's commits. No working tree is involved. */
export async function revertAside(
  paths: BacklogPaths,
  { itemId, commits, onto, backlog }: RevertRequest,
) {
  const checkout = requireCheckout(paths);
  const aside = (base: string, tree: string) => commitAside(checkout.top, { base, tree }, "Revert");
  const backlogName = ownPaths(paths).backlog;
  let result = onto;
  for (const base of commits.toReversed()) {
    const commit = await aside(base, `${base}^^{tree}`);
    const { tree, conflicts } = await carryOnto(checkout, { base, commit }, result);
    const files = conflicts.filter((name) => name !== backlogName);
    if (files.length > 0) {
      throw new RaufError(
        "CONFLICT",
        `Later commits build on item ${itemId} in ${someOf(files)}, so nothing was changed.\n` +
          `Reject those first, or have an agent take it out: ${commandFor(paths, "rework", itemId, "Remove this change")}`,
        { itemId, files },
      );
    }
    result = await aside(onto, tree);
  }
  const withBacklog = await withFile(checkout.top, result, { name: backlogName, text: backlog });
  return withBacklog ? aside(onto, withBacklog.tree) : result;
}

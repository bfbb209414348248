import { describeFailure } from "../../../machines/item/failure.ts";
import { verifyCommit } from "../../attempt/verify-commit.ts";
import { commitAside, type Patch, treeOf } from "../../git/trees.ts";
import { ownWorkspace } from "../own-workspace.ts";
import type { Visit } from "../visit.ts";

/** Gives the tree that passed, which differs from the patch's if verify rewrites files. */
export async function verifyAlone(
  { paths, remote }: Visit,
  patch: Patch,
  itemId: string,
): Promise<{ tree: string } | { failure: string }> {
  const { site, options, workspace } = await ownWorkspace(paths);
  const commit = await commitAside(remote.top, patch, "A part, to be verified");
  const job = { itemId, commit, onto: patch.base, command: options.verifyCommand };
  const result = await verifyCommit(site, workspace, job, remote.signal);
  if (result.kind === "passed") return { tree: await treeOf(remote.top, result.commit) };
  return { failure: result.kind === "failed" ? describeFailure(result.failure) : result.reason };
}

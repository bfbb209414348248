import path from "node:path";
import { NO_HOOKS } from "../git/trees.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { listDirectory } from "../system/files.ts";
import { runPrePushHook } from "./pre-push.ts";
import type { Remote } from "./remote.ts";
import { diverged, remoteError, talk } from "./transport.ts";
import type { Visit } from "./visit.ts";

const PUSH = [...NO_HOOKS, "push", "--porcelain", "--no-verify", "--no-follow-tags"];

/**
 * The only push. It names one commit and one ref, so no setting can add a ref to it or force it.
 * `before` is the commit that the remote has for the ref.
 */
export async function pushCommit(
  visit: Visit,
  commit: string,
  ref: string,
  before = "0".repeat(commit.length),
): Promise<void> {
  const { paths, remote } = visit;
  const name = ref.replace(/^refs\/heads\//, "");
  const update = `${ref} ${commit} ${ref} ${before}\n`;
  await runPrePushHook(visit, update);

  // Git LFS uploads from that hook, but has no remote in a workspace.
  if (listDirectory(path.join(requireCheckout(paths).commonDir, "lfs/objects")).length > 0) {
    const upload = await talk(remote, ["lfs", "pre-push", "--", remote.name], update);
    if (!upload.ok) throw remoteError(remote, `Could not upload the LFS files of ${name}`, upload);
  }

  const result = await talk(remote, [...PUSH, "--", remote.name, `${commit}:${ref}`]);
  if (result.ok) return;
  if (result.stdout.includes("[rejected]")) throw diverged(remote, name);
  throw remoteError(remote, `Could not push ${name} to ${remote.name}`, result);
}

/** Anyone can read a public repository, so only a push shows whether the login may write. This one sends nothing. */
export async function checkPushLogin(remote: Remote): Promise<void> {
  const refspec = "HEAD:refs/heads/rauf-login-check";
  const result = await talk(remote, [...PUSH, "--dry-run", "--", remote.name, refspec]);
  if (!result.ok) throw remoteError(remote, `${remote.name} would not take a push`, result);
}

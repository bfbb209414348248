import { RaufError } from "../../schemas/error.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { tryGit } from "../git/git.ts";
import { tryLock, unlock } from "../process/file-lock.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { pullRequestLock } from "../store/pull-requests.ts";
import { isOpen, type PullRequest } from "./api/forge.ts";
import { type Branch, readBranch } from "./branch.ts";
import { rememberPullRequest } from "./last-seen.ts";
import { type Destination, openRemote, type Remote } from "./remote.ts";
import { fetchRefs } from "./transport.ts";

/** A backlog and its branch, with what the remote had of that branch a moment ago. */
export interface Visit {
  paths: BacklogPaths;
  store: BacklogStore;
  remote: Remote;
  branch: Branch;
}

/** One process at a time acts on a backlog's pull requests. */
export async function visitRemote<T>(
  store: BacklogStore,
  destination: Destination,
  task: (visit: Visit) => Promise<T>,
): Promise<T> {
  const { paths } = store;
  store.read();
  const remote = await openRemote(paths, destination);
  const holder = tryLock(pullRequestLock(paths));
  if (holder) {
    throw new RaufError(
      "LOCK_CONFLICT",
      `Process ${holder.pid} is at work on this backlog's pull request. Try again when it has finished.`,
    );
  }
  try {
    const branch = await readBranch(remote, destination.base);
    const { agreedBranch = branch.name } = destination;
    if (branch.name !== agreedBranch) {
      throw new RaufError(
        "GIT_NOT_READY",
        `The checkout has left ${agreedBranch}, so nothing was pushed. Switch back, then run: ${commandFor(paths, "pr")}`,
      );
    }
    return await task({ paths, store, remote, branch });
  } finally {
    unlock(pullRequestLock(paths));
  }
}

/** The pull request of the branch or of one of its parts. A closed one's commit is fetched, since its branch may be gone. */
export async function pullRequestOf(
  { paths, remote, branch }: Visit,
  head: string,
): Promise<PullRequest | undefined> {
  const found = await remote.forge?.findPullRequest(head, branch.base);
  if (!found) return undefined;
  rememberPullRequest(paths, branch.name, found);
  if (!isOpen(found) && !(await tryGit(remote.top, ["cat-file", "-e", found.commit])).ok) {
    await fetchRefs(remote, [`refs/pull/${found.number}/head`]);
  }
  return found;
}

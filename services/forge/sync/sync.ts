import type { BacklogStore } from "../../backlog/store.ts";
import { RaufError } from "../../../schemas/error.ts";
import { git } from "../../git/git.ts";
import { NO_HOOKS } from "../../git/trees.ts";
import { commandFor } from "../../store/paths.ts";
import { inspectLock } from "../../store/run-lock.ts";
import { type ForgeCheck, isOpen, type PullRequest } from "../api/forge.ts";
import { contains } from "../branch.ts";
import { factsOf } from "../propose.ts";
import { type Destination, requireForge } from "../remote.ts";
import { diverged } from "../transport.ts";
import { pullRequestOf, type Visit, visitRemote } from "../visit.ts";
import { takeChecks } from "./take-checks.ts";
import { takeComments } from "./take-comments.ts";
import type { Taken } from "./take.ts";

export interface Synced {
  pullRequests: (ReturnType<typeof factsOf> & { checks: Pick<ForgeCheck, "name" | "state">[] })[];
  /** What this call has turned into work. */
  taken: Taken[];
}

/** Turns the review comments and failed checks of the branch's pull requests into work, each once. */
export function sync(store: BacklogStore, destination: Destination): Promise<Synced> {
  return visitRemote(store, destination, async (visit) => {
    const { paths, remote, branch } = visit;
    requireForge(remote);
    const found: PullRequest[] = [];
    for (const head of new Set([branch.name, ...branch.pushed.keys()])) {
      const pullRequest = await pullRequestOf(visit, head);
      if (pullRequest) found.push(pullRequest);
    }
    if (found.length === 0) {
      throw new RaufError(
        "NOT_FOUND",
        `${branch.name} has no pull request. Run: ${commandFor(paths, "pr")}`,
      );
    }
    // The remote's backlog may have taken some of them already.
    if (found.some(isOpen)) await catchUp(visit);

    const synced: Synced = { pullRequests: [], taken: [] };
    for (const pullRequest of found) {
      const commit = isOpen(pullRequest) && branch.pushed.get(pullRequest.branch);
      const comments = commit ? await takeComments(visit, { ...pullRequest, commit }) : [];
      const { checks = [], taken = [] } = commit
        ? await takeChecks(visit, { ...pullRequest, commit })
        : {};
      synced.pullRequests.push({ ...factsOf(pullRequest), checks });
      synced.taken.push(...comments, ...taken);
    }
    return synced;
  });
}

/** Work on a branch that lacks a reviewer's commits could not be pushed. */
async function catchUp({ paths, remote, branch }: Visit): Promise<void> {
  const pushed = branch.pushed.get(branch.name);
  if (!pushed || (await contains(remote.top, branch.commit, pushed))) return;
  const canFollow =
    !inspectLock(paths).alive && (await contains(remote.top, pushed, branch.commit));
  if (!canFollow) throw diverged(remote, branch.name);
  await git(remote.top, [
    ...NO_HOOKS,
    "merge",
    "--quiet",
    "--ff-only",
    "--no-autostash",
    "--no-overwrite-ignore",
    pushed,
  ]);
  remote.notify(`Fast-forwarded ${branch.name} to the commits that were added on ${remote.name}.`);
}

import { RaufError } from "../../schemas/error.ts";
import { git, tryGit } from "../git/git.ts";
import type { Remote } from "./remote.ts";
import { fetchRefs, listRemoteRefs } from "./transport.ts";

/** The checked-out branch, beside the remote's. */
export interface Branch {
  name: string;
  commit: string;
  /** The branch that it is to be merged into, and that branch's commit on the remote. */
  base: string;
  baseCommit: string;
  /** Where it left the base. */
  start: string;
  /** The remote's commit for this branch, and for each of its parts, by branch name. */
  pushed: Map<string, string>;
}

/** Refuses the default branch, so that nothing which takes a `Branch` can push to it. */
export async function readBranch(remote: Remote, namedBase?: string): Promise<Branch> {
  const { top } = remote;
  const name = await git(top, ["branch", "--show-current"]);
  if (!name) throw notReady("HEAD is on no branch. Run: git switch --create NAME");

  const { commits, defaultBranch } = await listRemoteRefs(remote, ["refs/heads/*"]);
  const base = namedBase ?? defaultBranch;
  if ([base, defaultBranch, "main", "master"].includes(name)) {
    throw notReady(
      `rauf never pushes to ${name}. Switch to the run's branch, or run: git switch --create NAME`,
    );
  }
  const baseCommit = commits.get(`refs/heads/${base}`);
  if (base === undefined || baseCommit === undefined) {
    const missing = base === undefined ? "default branch" : `branch ${base}`;
    throw notReady(
      `${remote.name} has no ${missing} to merge into. Push it yourself, or name one with --base.`,
    );
  }

  const pushed = new Map(
    [...commits]
      .map(([ref, commit]) => [ref.replace(/^refs\/heads\//, ""), commit] as const)
      .filter(([other]) => other === name || other.startsWith(partName(name, ""))),
  );
  await fetchRefs(
    remote,
    [base, ...pushed.keys()].map((each) => `refs/heads/${each}`),
  );
  const commit = await git(top, ["rev-parse", "HEAD"]);
  const start = await tryGit(top, ["merge-base", baseCommit, commit]);
  if (!start.ok) {
    throw notReady(
      `${name} shares no history with ${base} on ${remote.name}. In a shallow clone, run: git fetch --unshallow`,
    );
  }
  return { name, commit, base, baseCommit, start: start.stdout, pushed };
}

/** The remote branch of one of `--split`'s pull requests. git cannot have both `a` and `a/b`. */
export function partName(branch: string, suffix: string): string {
  return `${branch}--part-${suffix}`;
}

export async function contains(top: string, commit: string, ancestor: string): Promise<boolean> {
  return (await tryGit(top, ["merge-base", "--is-ancestor", ancestor, commit])).ok;
}

function notReady(message: string): RaufError {
  return new RaufError("GIT_NOT_READY", message);
}

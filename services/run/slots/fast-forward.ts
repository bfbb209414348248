import { leftTheBranch } from "../../landing/branch.ts";
import { git, gitFailure, tryGit } from "../../git/git.ts";
import { AS_THE_RUN } from "../../git/history.ts";
import { someOf, survey } from "../../git/survey.ts";
import { changedPaths, named, onPaths } from "../../git/trees.ts";
import { outsideGit, pathTest } from "./ownership.ts";
import type { Repository } from "./repository.ts";

export type FastForward = { kind: "ok" | "stale" } | { kind: "obstructed"; files: string };

/** Moves the user's checkout from `parent` to a worktree's commit, without touching their edits. */
export async function fastForward(
  repository: Repository,
  parent: string,
  commit: string,
): Promise<FastForward> {
  const { top, paths, run } = repository;
  const { head, onBranch } = await positionOf(repository);
  if (!onBranch) throw leftTheBranch(repository, run.branch);
  if (head !== parent) return { kind: "stale" };

  // git leaves a file alone if the index has its new version already, so the live statuses stay.
  const name = repository.nameOf(paths.backlog);
  const backlog = (await repository.tracksBacklog()) ? [named(name)] : [];
  await onPaths(top, ["reset", "--quiet", commit], backlog);
  const args = [
    ...["-c", "maintenance.auto=false", "merge", "--ff-only", "--quiet", "--no-overwrite-ignore"],
    ...["--no-autostash", "--no-verify-signatures", commit],
  ];
  const result = await tryGit(top, args, { env: AS_THE_RUN });
  if (result.ok) return { kind: "ok" };

  await onPaths(top, ["reset", "--quiet", "HEAD"], backlog);
  const state = await survey(top);
  if (state.head !== parent) return { kind: "stale" };
  const isUsers = pathTest([...outsideGit(state), ...state.changes.map((change) => change.path)]);
  const files = (await changedPaths(top, parent, commit)).filter(
    (it) => it !== name && isUsers(it),
  );
  if (files.length === 0) throw gitFailure(top, ["merge", "--ff-only"], result);
  return { kind: "obstructed", files: someOf(files) };
}

export async function checkoutIsAt(repository: Repository, commit: string): Promise<boolean> {
  const { head, onBranch } = await positionOf(repository);
  return onBranch && head === commit;
}

async function positionOf({ top, run }: Repository) {
  const names = await git(top, ["rev-parse", "HEAD", "--symbolic-full-name", "HEAD"]);
  const [head, ref] = names.split("\n");
  return { head, onBranch: ref === `refs/heads/${run.branch}` };
}

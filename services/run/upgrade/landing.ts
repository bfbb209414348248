import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import path from "node:path";
import { notice } from "../../attempt/site.ts";
import { itemIdIn } from "../../backlog/trailers.ts";
import { mapItems, withStatus } from "../../backlog/transitions.ts";
import { git, tryGit } from "../../git/git.ts";
import { AS_BYTES, named, pathList } from "../../git/status.ts";
import { changedPaths, commitsFrom, LOG, NO_HOOKS, PATHS_FROM_INPUT } from "../../git/trees.ts";
import { ownPaths } from "../../store/own-paths.ts";
import { retireWork } from "../../store/parked.ts";
import { ifPresent } from "../../system/files.ts";
import type { Settling } from "../effects/run-scope.ts";
import { commitAt, withoutRunsCommits } from "./history.ts";
import type { SlotRecord } from "../../store/format-1.ts";

/** Marks the item as done if its verified commit is on the branch, and says whether it is. */
export async function settleLanding(scope: Settling, record: SlotRecord): Promise<boolean> {
  const { paths, checkout, store } = scope;
  const { itemId, landing, branch, inPlace, leftParked } = record;
  if (!landing) return false;
  const { top } = checkout;
  const { backlog } = ownPaths(paths);
  // It was set while the hooks ran. The command fails if the backlog is not tracked.
  if (inPlace)
    await tryGit(top, [...NO_HOOKS, "update-index", "--no-assume-unchanged", "--", backlog]);

  const { stdout } = await tryGit(top, [...LOG, `${landing.parent}..refs/heads/${branch}`, "--"]);
  const commit = commitsFrom(stdout).findLast(
    ({ message }) => itemIdIn(message, paths.name) === itemId,
  );
  if (!commit) {
    if (landing.commit !== undefined && (await commitAt(top, "HEAD")) === landing.parent)
      await undoFastForward(top, landing.parent, landing.commit, backlog);
    return false;
  }
  // Nobody has verified what a hook changed. Such a commit stays only if the user has built on it.
  const byHook = inPlace ? await changedPaths(top, landing.tree, commit.sha) : [];
  const isVerified = byHook.every((name) => name === backlog);
  if (!isVerified && (await withoutRunsCommits(top, record)) === landing.parent) return false;

  const item = store.read().items.find(({ id }) => id === itemId);
  if (item) await retireWork(paths, item, { landed: leftParked === undefined });
  await store.update((present) =>
    mapItems(present, (each) =>
      each.id === itemId && each.status !== "done"
        ? {
            ...withStatus({ ...each, status: "in_progress" }, "done"),
            completedAt: landing.completedAt,
          }
        : each,
    ),
  );
  notice(scope, `Item ${itemId} had landed, and is done.`);
  return true;
}

/** A fast-forward that was cut short has written files that look like the user's edits. */
async function undoFastForward(top: string, parent: string, commit: string, backlog: string) {
  const written: string[] = [];
  for (const name of await changedPaths(top, parent, commit)) {
    if (name !== backlog && (await holdsNoMoreThan(top, commit, name))) written.push(name);
  }
  const onPaths = (args: string[], names: string[]) =>
    git(top, [...NO_HOOKS, "--literal-pathspecs", ...args, ...PATHS_FROM_INPUT], {
      input: pathList(names.map(named)),
    });
  await onPaths(["reset", "--quiet", parent], [backlog]);
  if (written.length === 0) return;
  // `restore` removes only the files that the index knows.
  await onPaths(["reset", "--quiet", commit], written);
  await onPaths(["restore", `--source=${parent}`, "--staged", "--worktree"], written);
}

/** Whether a file is missing, is as the commit has it, or is the first part of that. */
async function holdsNoMoreThan(top: string, commit: string, name: string): Promise<boolean> {
  const file = path.join(top, name);
  const stat = ifPresent(() => lstatSync(file));
  if (!stat || stat.isDirectory()) return !stat;
  const content = stat.isFile() ? readFileSync(file, "latin1") : readlinkSync(file, "latin1");
  const whole = await tryGit(top, ["cat-file", "--filters", `${commit}:${name}`], AS_BYTES);
  // git's output comes without its last newline.
  return whole.ok && `${whole.stdout}\n`.startsWith(content);
}

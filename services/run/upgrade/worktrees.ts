import { appendFileSync, existsSync, renameSync } from "node:fs";
import path from "node:path";
import { plural, someOf } from "../../../schemas/text.ts";
import { notice } from "../../attempt/site.ts";
import { fieldsOf, git, tryGit } from "../../git/git.ts";
import { changedPaths } from "../../git/trees.ts";
import { ownPaths } from "../../store/own-paths.ts";
import { setFilesAside } from "../../store/set-aside.ts";
import { ifPresent, listDirectory, readText, remove } from "../../system/files.ts";
import { ignoredEdits } from "../../workspace/environment/edits.ts";
import { writeRecord } from "../../workspace/environment/record.ts";
import { type FileTree, gitOnFiles } from "../../workspace/workspace.ts";
import type { Settling } from "../effects/run-scope.ts";
import { commitAt } from "./history.ts";
import { parkWork, setAside } from "./park-work.ts";
import { type Folder, readFiles } from "./read-files.ts";
import { backlogFilesOfFormat1, filesOfFormat1, type SlotRecord } from "../../store/format-1.ts";
import { keepSubmoduleCommits } from "./submodules.ts";

/** Parks the work of an item that had a worktree, and removes that. */
export async function emptyWorktree(scope: Settling, record: SlotRecord): Promise<void> {
  const worktree = (await worktreesOf(scope)).find(
    ({ directory }) => path.basename(directory) === String(record.slot) && existsSync(directory),
  );
  const work = await parkWork(scope, record, worktree && { ...worktree, onto: record.base });
  if (!worktree) return;
  const { progress } = scope.paths;
  const given = readText(backlogFilesOfFormat1(scope.paths).notesAsGiven(record.slot));
  const copy = path.join(worktree.directory, ownPaths(scope.paths).progress);
  const notes = given === undefined ? "" : (readText(copy) ?? "").replace(given, "");
  if (!(readText(progress) ?? "").includes(notes)) appendFileSync(progress, notes);
  await removeWorktree(scope, worktree, record, work);
}

/** Removes the idle ones. A folder that git does not know as a worktree is not ours to judge. */
export async function removeWorktrees(scope: Settling): Promise<void> {
  const { worktrees: pool } = filesOfFormat1(scope.checkout);
  const worktrees = await worktreesOf(scope);
  for (const worktree of worktrees) await removeWorktree(scope, worktree);
  if (worktrees.length > 0)
    notice(scope, `Removed ${plural(worktrees.length, "idle worktree")} from ${pool}`);
  remove(path.join(pool, "removing"));
  if (listDirectory(pool).length === 0) remove(pool);
}

async function removeWorktree(
  scope: Settling,
  worktree: Folder,
  record?: SlotRecord,
  work?: string,
) {
  const { directory, gitDir } = worktree;
  const removing = path.join(path.dirname(directory), "removing");
  remove(removing);
  if (existsSync(directory)) await keepUnsaved(scope, worktree, record, work);
  // A worktree that is half deleted would look edited.
  ifPresent(() => renameSync(directory, removing));
  remove(gitDir);
  remove(removing);
}

async function keepUnsaved(scope: Settling, worktree: Folder, record?: SlotRecord, work?: string) {
  const { top } = scope.checkout;
  const { directory, head = record?.base ?? "HEAD" } = worktree;
  const name = record?.itemId ?? "worktree";
  const { tree, files } = await readFiles(scope, worktree, { base: head, record });
  await keepSubmoduleCommits(top, directory);
  const base = record ? head : await forkPoint(top, head);
  const isWritten = new Set(await changedPaths(top, base, tree, "--diff-filter=d"));
  const unlikeWork = await changedPaths(top, work ?? base, tree);
  const unsaved = unlikeWork.filter((file) => isWritten.has(file));
  if (unsaved.length > 0) {
    const what = `what was unsaved in ${directory}: ${someOf(unsaved)}`;
    await setAside(scope, name, { base, tree }, what);
  }
  const outside = await outsideGit(files, head);
  if (outside.length === 0) return;
  const folder = setFilesAside(scope.paths, name, directory, outside);
  notice(scope, `Moved ${someOf(outside)} from ${directory} to ${folder}`);
}

/** The commit before those that were made in a worktree, and so are on no branch. */
async function forkPoint(top: string, head: string): Promise<string> {
  const own = await git(top, ["rev-list", head, "--not", "--branches", "--remotes", "--tags"]);
  const first = own.split("\n").at(-1);
  return (first && (await commitAt(top, `${first}^`))) || head;
}

/** Changed submodules, and the ignored files that no tool made and that are not the checkout's. */
async function outsideGit(files: FileTree, head: string): Promise<string[]> {
  const times = { createdMs: 0, cleanMs: 0, refreshedMs: 0 };
  const nothing = { copies: [], tooLarge: [], placed: [], variables: {} };
  // By this record, every ignored file has been written since the folder was filled.
  writeRecord(files, { place: "", isWhole: false, ...times, ...nothing });
  const diff = ["diff-index", "--name-only", "-z", "--ignore-submodules=none", head, "--"];
  const submodules = fieldsOf(await gitOnFiles(files, diff)).filter((name) =>
    existsSync(path.join(files.directory, name, ".git")),
  );
  return [...submodules, ...(await ignoredEdits(files))];
}

/** By git's own records, because an agent may have deleted a worktree's `.git` file. */
async function worktreesOf({ checkout }: Settling): Promise<Folder[]> {
  const { worktrees: pool } = filesOfFormat1(checkout);
  const records = path.join(checkout.commonDir, "worktrees");
  const found: Folder[] = [];
  for (const gitDir of listDirectory(records).map((name) => path.join(records, name))) {
    // git's path has no links in it, and HOME may.
    const [itsPool, slot = ""] = (readText(path.join(gitDir, "gitdir")) ?? "").split("/").slice(-3);
    if (itsPool !== path.basename(pool)) continue;
    const head = [`--git-dir=${gitDir}`, "rev-parse", "--quiet", "--verify", "HEAD"];
    const { stdout } = await tryGit(checkout.top, head);
    found.push({ directory: path.join(pool, slot), gitDir, head: stdout || undefined });
  }
  return found;
}

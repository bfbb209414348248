// Whatever a run takes out of a working tree and does not park is kept here for a while: it may be
// a verify command's litter, or a file that the user saved at a bad moment.
import { cpSync, mkdirSync, renameSync } from "node:fs";
import path from "node:path";
import { hasCode } from "../../schemas/error.ts";
import type { BacklogPaths } from "./paths.ts";
import { listDirectory, remove, timeName } from "../system/files.ts";
import { safeName } from "../system/safe-name.ts";
import { git } from "../git/git.ts";

const KEPT_MS = 30 * 24 * 3_600_000;

/** Returns the ref that now holds the commit. */
export async function setCommitAside(paths: BacklogPaths, itemId: string, commit: string) {
  const ref = `${refPrefix(paths)}/${nameFor(itemId)}-${commit.slice(0, 7)}`;
  await git(paths.projectPath, ["update-ref", ref, commit]);
  return ref;
}

/** For what git cannot hold, or must not. Returns the folder that now has the files. */
export function setFilesAside(paths: BacklogPaths, itemId: string, from: string, files: string[]) {
  const folder = path.join(folderOf(paths), nameFor(itemId));
  for (const file of files) move(path.resolve(from, file), path.resolve(folder, file));
  return folder;
}

export async function pruneSetAside(paths: BacklogPaths): Promise<void> {
  const oldest = timeName(new Date(Date.now() - KEPT_MS));
  for (const name of listDirectory(folderOf(paths))) {
    if (name < oldest) remove(path.join(folderOf(paths), name));
  }
  const list = ["for-each-ref", "--format=%(refname)", refPrefix(paths)];
  const refs = (await git(paths.projectPath, list)).split("\n");
  await deleteRefs(
    paths,
    refs.filter((ref) => ref !== "" && path.posix.basename(ref) < oldest),
  );
}

export async function deleteRefs(paths: BacklogPaths, refs: string[]): Promise<void> {
  if (refs.length === 0) return;
  const input = refs.map((ref) => `delete ${ref}\n`).join("");
  await git(paths.projectPath, ["update-ref", "--stdin"], { input });
}

function move(from: string, to: string): void {
  mkdirSync(path.dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    // Worktrees are under HOME, which may be on another file system.
    if (!hasCode(error, "EXDEV")) throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    remove(from);
  }
}

const refPrefix = (paths: BacklogPaths) => `refs/rauf/${paths.key}/set-aside`;
const folderOf = (paths: BacklogPaths) => path.join(paths.privateDir, "set-aside");
const nameFor = (itemId: string) => `${timeName()}-${safeName(itemId)}`;

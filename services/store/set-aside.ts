// What belongs in no commit, and might still be wanted, is kept here for a while.
import { cpSync } from "node:fs";
import path from "node:path";
import { git } from "../git/git.ts";
import { deleteRefs, setRef } from "../git/trees.ts";
import { listDirectory, remove, timeName } from "../system/files.ts";
import { safeName } from "../system/safe-name.ts";
import type { BacklogPaths } from "./paths.ts";

const KEPT_MS = 30 * 24 * 3_600_000;

/** Returns the ref that now holds the commit. */
export async function setCommitAside(paths: BacklogPaths, itemId: string, commit: string) {
  const ref = `${refPrefix(paths)}/${nameFor(itemId)}-${commit.slice(0, 7)}`;
  await setRef(paths.projectPath, ref, commit);
  return ref;
}

/** For what git cannot hold, or must not. Returns the folder that now has copies of the files. */
export function setFilesAside(paths: BacklogPaths, name: string, from: string, files: string[]) {
  const folder = path.join(paths.setAside, nameFor(name));
  for (const file of files) {
    cpSync(path.resolve(from, file), path.resolve(folder, file), {
      recursive: true,
      verbatimSymlinks: true,
    });
  }
  return folder;
}

export async function pruneSetAside(paths: BacklogPaths): Promise<void> {
  const oldest = timeName(new Date(Date.now() - KEPT_MS));
  for (const name of listDirectory(paths.setAside)) {
    if (name < oldest) remove(path.join(paths.setAside, name));
  }
  const list = ["for-each-ref", "--format=%(refname)", refPrefix(paths)];
  const refs = (await git(paths.projectPath, list)).split("\n");
  await deleteRefs(
    paths.projectPath,
    refs.filter((ref) => ref !== "" && path.posix.basename(ref) < oldest),
  );
}

const refPrefix = (paths: BacklogPaths) => `refs/rauf/${paths.key}/set-aside`;
const nameFor = (itemId: string) => `${timeName()}-${safeName(itemId)}`;

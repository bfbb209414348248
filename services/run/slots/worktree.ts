import { existsSync, renameSync } from "node:fs";
import path from "node:path";
import { git, tryGit } from "../../git/git.ts";
import { removeStaleLocks } from "../../git/stale-locks.ts";
import { findCheckout } from "../../git/checkout.ts";
import { listDirectory, timeName } from "../../system/files.ts";
import type { Slot } from "./slot.ts";

/** Makes sure that the slot has a worktree. Returns whether it is new, and so has no files yet. */
export async function ensureWorktree(slot: Slot, head: string): Promise<boolean> {
  const { directory, repository } = slot;
  await repairWorktree(slot);
  const gitDir = gitDirOf(slot);
  if (gitDir) return !existsSync(path.join(gitDir, "index"));
  // The repository that this folder belonged to is gone, and may have had work in it.
  if (listDirectory(directory).length > 0) renameSync(directory, `${directory}-${timeName()}`);
  const add = ["worktree", "add", "--force", "--force", "--detach", "--no-checkout"];
  await repository.configure(() => git(repository.top, [...add, directory, head]));
  return true;
}

/** Mends what a killed or careless process can do to a worktree's ties to its repository. */
export async function repairWorktree(slot: Slot): Promise<void> {
  const { directory, repository } = slot;
  if (existsSync(directory) && !gitDirOf(slot)) {
    await repository.configure(() => tryGit(repository.top, ["worktree", "repair"]));
  }
  const gitDir = gitDirOf(slot);
  if (gitDir) removeStaleLocks(directory, [gitDir], 0);
}

/** Absent if the folder is missing, or if git would take it for part of another repository. */
export function gitDirOf({ directory }: Slot): string | undefined {
  const checkout = findCheckout(directory);
  return checkout?.top === directory ? checkout.gitDir : undefined;
}

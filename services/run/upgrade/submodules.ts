import { existsSync } from "node:fs";
import path from "node:path";
import { fieldsOf, git, tryGit } from "../../git/git.ts";
import { fetchOf } from "../../workspace/submodules.ts";

/**
 * A commit that was made in a worktree's submodule exists nowhere else, and an item's work or its
 * landed commit may name it. This brings each one into the checkout.
 */
export async function keepSubmoduleCommits(top: string, worktree: string): Promise<void> {
  const paths = ["config", "-z", "--file", ".gitmodules", "--get-regexp", "\\.path$"];
  for (const entry of fieldsOf((await tryGit(worktree, paths)).stdout)) {
    const name = entry.slice(entry.indexOf("\n") + 1);
    const [original, copy] = [path.join(top, name), path.join(worktree, name)];
    if (!existsSync(path.join(copy, ".git"))) continue;
    // The checkout lacks a submodule that the agent has added.
    const keeper = existsSync(path.join(original, ".git")) ? original : top;
    const { stdout } = await tryGit(copy, ["rev-list", "--walk-reflogs", "HEAD"]);
    for (const commit of new Set(stdout.match(/\w+/g))) {
      if ((await tryGit(keeper, ["cat-file", "-e", commit])).ok) continue;
      await git(keeper, fetchOf(copy, commit));
    }
    await keepSubmoduleCommits(keeper, copy);
  }
}

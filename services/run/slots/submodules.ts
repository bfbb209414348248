import { existsSync } from "node:fs";
import path from "node:path";
import { fieldsOf, git, tryGit } from "../../git/git.ts";
import type { Slot } from "./slot.ts";

/** Brings the submodules to the commits that the index names. */
export async function updateSubmodules(slot: Slot): Promise<void> {
  const { directory, repository } = slot;
  if (!existsSync(path.join(directory, ".gitmodules"))) return;
  if (slot.inPlace) await git(directory, ["submodule", "--quiet", "update", "--recursive"]);
  else await repository.configure(() => cloneFrom(repository.top, directory));
}

/** A worktree gets the submodules that the checkout has, and gets them from there: no network is needed. */
async function cloneFrom(checkout: string, worktree: string): Promise<void> {
  const list = ["config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"];
  for (const entry of fieldsOf((await tryGit(worktree, list)).stdout)) {
    const [key = "", folder = ""] = entry.split("\n");
    const source = path.join(checkout, folder);
    if (!existsSync(path.join(source, ".git"))) continue;
    await git(worktree, [
      ...["-c", `${key.replace(/path$/, "url")}=${source}`, "-c", "protocol.file.allow=always"],
      ...["submodule", "--quiet", "update", "--init", "--", folder],
    ]);
    await cloneFrom(source, path.join(worktree, folder));
  }
}

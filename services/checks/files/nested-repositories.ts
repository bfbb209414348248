import path from "node:path";
import { fieldsOf, tryGit } from "../../git/git.ts";
import type { UnfitFile, Screening } from "./screening.ts";

/** git would commit a repository as the hash of a commit that no clone can get. */
export async function nestedRepositories(screening: Screening): Promise<UnfitFile[]> {
  const nested = screening.files.filter((file) => file.isNew && file.path.endsWith("/"));
  if (nested.length === 0) return [];

  const { stdout } = await tryGit(screening.checkout.top, [
    ...["config", "--file", path.join(screening.directory, ".gitmodules")],
    ...["-z", "--get-regexp", String.raw`^submodule\..*\.path$`],
  ]);
  const listed = fieldsOf(stdout).map((entry) => path.join(entry.replace(/^.*\n/, ""), "/"));
  return nested
    .filter((file) => !listed.includes(file.path))
    .map((file) => ({
      path: file.path,
      action: "keep",
      problem:
        "a git repository of its own was left out of the commit. Make its files without a .git folder, add it with `git submodule add`, or keep it outside the project.",
    }));
}

import { mkdirSync } from "node:fs";
import { hasCode, RaufError } from "../../schemas/error.ts";
import { fieldsOf, git, tryGit } from "../git/git.ts";
import { type BacklogPaths, resolvePaths } from "../store/paths.ts";
import { writeFailure } from "../system/files.ts";
import { bytesOf, FilePlan, type InstallAction } from "./file-plan.ts";
import { hasFile } from "../workspace/environment/project-files.ts";

/** Who commits where the user has told git nothing. */
export const OWN_IDENTITY = { "user.name": "rauf", "user.email": "rauf@localhost" };

/** Makes the folder, if need be, and makes it the top of a repository. */
export async function createRepository(folder: string): Promise<BacklogPaths> {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    if (!hasCode(error, "EEXIST", "ENOTDIR")) throw writeFailure(folder, error);
    throw new RaufError(
      "CONFLICT",
      `A file is in the way of the folder ${folder}. Choose another name.`,
    );
  }
  if (!hasFile(folder, ".git")) {
    const { ok } = await tryGit(folder, ["config", "init.defaultBranch"]);
    await git(folder, ["init", "--quiet", ...(ok ? [] : ["--initial-branch=main"])]);
  }
  return resolvePaths(folder);
}

/** Writes those of the files that are not there, and says which. */
export function createFiles(projectPath: string, files: Record<string, string>): InstallAction[] {
  const plan = new FilePlan(projectPath);
  for (const [file, text] of Object.entries(files)) {
    plan.edit(file, "a start for the project", (kept) => kept ?? bytesOf(text));
  }
  plan.apply();
  return plan.actions.filter(({ action }) => action === "created");
}

/** Commits the files that rauf has created, and none of the user's, even if they are staged. */
export async function commitCreated(
  projectPath: string,
  actions: InstallAction[],
  message: string,
) {
  const created = actions.filter(({ action }) => action === "created").map(({ file }) => file);
  const identity = (await tryGit(projectPath, ["var", "GIT_AUTHOR_IDENT"])).ok
    ? []
    : Object.entries(OWN_IDENTITY).flatMap(([key, value]) => ["-c", `${key}=${value}`]);
  // An ignored file stays out: `git add` then fails, but only after it has added the others.
  await tryGit(projectPath, ["add", "--", ...created]);
  const added = await git(projectPath, ["ls-files", "-z", "--", ...created]);
  const files = fieldsOf(added);
  await git(projectPath, [...identity, "commit", "--quiet", "--message", message, "--", ...files]);
}

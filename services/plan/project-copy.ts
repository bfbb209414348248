import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { shellWord } from "../../schemas/text.ts";
import { fieldsOf, git } from "../git/git.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { ifPresent, remove, isInside } from "../system/files.ts";

/**
 * Runs `task` in a throw-away copy of the project as it is now, uncommitted files included and
 * ignored ones left out. It is a clone, because a worktree would share the user's branches.
 */
export async function inProjectCopy<T>(
  { checkout, projectPath }: BacklogPaths,
  task: (folder: string) => Promise<T>,
): Promise<T> {
  if (!checkout) {
    throw new RaufError(
      "GIT_NOT_READY",
      `${projectPath} is not in a git repository. Run: git init ${shellWord(projectPath)}`,
    );
  }
  const { top } = checkout;
  const copy = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rauf-plan-")));
  try {
    await git(copy, ["clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", top, "."]);
    await git(copy, ["remote", "remove", "origin"]);
    await git(copy, ["reset", "--quiet"]);
    for (const file of await visibleFiles(top)) copyFile(file, top, copy);
    const folder = path.join(copy, path.relative(top, projectPath));
    fs.mkdirSync(folder, { recursive: true });
    return await task(folder);
  } finally {
    remove(copy);
  }
}

/** The files that git does not ignore, those of submodules and nested repositories too. */
async function visibleFiles(repository: string): Promise<string[]> {
  const names = await git(repository, [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  const files: string[][] = [];
  for (const name of new Set(fieldsOf(names))) {
    const file = path.join(repository, name);
    const isRepository =
      ifPresent(() => fs.lstatSync(file))?.isDirectory() && fs.existsSync(path.join(file, ".git"));
    files.push(isRepository ? await visibleFiles(file) : [file]);
  }
  return files.flat();
}

function copyFile(file: string, top: string, copy: string): void {
  const twin = (original: string) => path.join(copy, path.relative(top, original));
  const stat = ifPresent(() => fs.lstatSync(file));
  const real = stat && ifPresent(() => fs.realpathSync(file));
  // A link leads to the copy of its target or is left out, so that no write passes through it.
  if (!real || !isInside(top, real) || fs.existsSync(twin(file))) return;
  fs.mkdirSync(path.dirname(twin(file)), { recursive: true });
  if (stat.isSymbolicLink()) fs.symlinkSync(twin(real), twin(file));
  else if (stat.isFile()) fs.copyFileSync(file, twin(file), fs.constants.COPYFILE_FICLONE);
}

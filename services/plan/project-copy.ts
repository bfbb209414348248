import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import path from "node:path";
import { fieldsOf, git } from "../git/git.ts";
import { ifPresent, isInside, remove } from "../system/files.ts";
import { type Pool, workspaceIn } from "../workspace/pool.ts";
import { locate, type Workspace } from "../workspace/workspace.ts";

/**
 * Runs `task` in a workspace of its own with the project as it is now, uncommitted files included
 * and ignored ones left out. Nothing of it is kept.
 */
export async function inProjectCopy<T>(
  pool: Pool,
  task: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const { top } = pool.checkout;
  const workspace = workspaceIn(pool, `plan-${randomUUID().slice(0, 8)}`, 0);
  const copy = workspace.directory;
  try {
    fs.mkdirSync(copy, { recursive: true });
    await git(copy, ["clone", "--quiet", "--shared", "--no-checkout", "--origin=origin", top, "."]);
    await git(copy, ["remote", "remove", "origin"]);
    await git(copy, ["reset", "--quiet"]);
    for (const file of await visibleFiles(top)) copyFile(file, top, copy);
    fs.mkdirSync(locate(workspace, pool.projectPath), { recursive: true });
    return await task(workspace);
  } finally {
    remove(workspace.records);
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

import { lstatSync, readFileSync } from "node:fs";
import path from "node:path";
import { fieldsOf, git, tryGit } from "../../git/git.ts";
import { changedPaths, named, onPaths } from "../../git/trees.ts";
import { ifPresent, remove } from "../../system/files.ts";

/**
 * A fast-forward that was cut short has written some files and not the index, so that they look
 * like the user's edits. This stages those that are exactly as the commit has them, and removes one
 * that git was half way through.
 */
export async function adoptWrittenFiles(top: string, parent: string, commit: string) {
  const changed = await changedPaths(top, parent, commit);
  const unlikeCommit = await differingFrom(top, commit, changed);
  for (const file of await differingFrom(top, parent, unlikeCommit)) {
    if (await isHalfWritten(top, commit, file)) remove(path.join(top, file));
  }
}

/** Stages the files as a commit has them, and gives those that are not like that. */
async function differingFrom(top: string, commit: string, files: string[]): Promise<string[]> {
  await onPaths(top, ["reset", "--quiet", commit], files.map(named));
  await tryGit(top, ["update-index", "-q", "--refresh"]);
  const differing = new Set(fieldsOf(await git(top, ["ls-files", "-z", "--modified", "--others"])));
  return files.filter((file) => differing.has(file));
}

async function isHalfWritten(top: string, commit: string, name: string): Promise<boolean> {
  const file = path.join(top, name);
  if (!ifPresent(() => lstatSync(file))?.isFile()) return false;
  const whole = await tryGit(top, ["cat-file", "--filters", `${commit}:${name}`], {
    encoding: "latin1",
  });
  return whole.ok && whole.stdout.startsWith(readFileSync(file, "latin1"));
}

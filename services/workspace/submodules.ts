import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { checkoutAt } from "../git/checkout.ts";
import { fieldsOf, tryGit } from "../git/git.ts";
import { readSettings, type Setting } from "../git/settings.ts";
import { NO_HOOKS } from "../git/trees.ts";
import { safeName } from "../system/safe-name.ts";
import { isOwnRepository, writeSettings } from "./clone.ts";
import { type FileTree, gitOnFiles } from "./workspace.ts";

/** It has its objects from the checkout's submodule, or if that is new from the checkout itself. */
export interface Submodule extends FileTree {
  name: string;
  commit: string;
  gitSettings: Setting[];
}

/** Those that the runner's index names, and whose commit can be had without the network. */
export async function submodulesOf(files: FileTree): Promise<Submodule[]> {
  const available: Submodule[] = [];
  for (const submodule of await listed(files))
    if (await hasCommit(submodule)) available.push(submodule);
  return available;
}

/**
 * Brings the commits that an agent has made or fetched in submodules into the user's repositories.
 * Says what cannot come along.
 */
export async function bringSubmodules(files: FileTree): Promise<string[]> {
  const problems: string[] = [];
  for (const submodule of await listed(files)) {
    const { name, commit, checkout, directory, gitSettings } = submodule;
    const gitDir = checkoutAt(directory)?.gitDir;
    if (!gitDir || !isOwnRepository(gitDir, files)) continue;
    if (!(await hasCommit(submodule))) {
      writeSettings(gitDir, submodule, gitSettings);
      await tryGit(checkout.top, fetchOf(gitDir, commit, "HEAD"));
    }
    if (!(await hasCommit(submodule))) {
      problems.push(
        `The submodule ${name} is at a commit that the checkout cannot get: ${commit}.`,
      );
    } else if (await hasEdits(submodule)) {
      problems.push(
        `Changes inside a submodule cannot go into this repository's commit: ${name}. Commit them there, or undo them.`,
      );
    }
  }
  return problems;
}

/** The git command that brings a submodule's commit, which is `revision` there, under a ref. */
export function fetchOf(repository: string, commit: string, revision = commit): string[] {
  return [
    ...[...NO_HOOKS, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head"],
    ...["--no-recurse-submodules", "--no-auto-gc"],
    ...[repository, `+${revision}:refs/rauf/submodules/${commit}`],
  ];
}

async function listed(files: FileTree): Promise<Submodule[]> {
  if (!existsSync(path.join(files.directory, ".gitmodules"))) return [];
  const submodules: Submodule[] = [];
  for (const entry of fieldsOf(await gitOnFiles(files, ["ls-files", "--stage", "-z"]))) {
    const [, commit, name] = /^160000 (\w+) 0\t(.*)$/s.exec(entry) ?? [];
    if (commit === undefined || name === undefined) continue;
    const checkout = checkoutAt(path.join(files.checkout.top, name)) ?? files.checkout;
    const directory = path.join(files.directory, name);
    const records = path.join(files.records, "submodules", safeName(name));
    submodules.push({
      name,
      commit,
      checkout,
      directory,
      records,
      gitSettings: await readSettings(checkout),
    });
  }
  return submodules;
}

async function hasCommit({ checkout, commit }: Submodule): Promise<boolean> {
  return (await tryGit(checkout.top, ["cat-file", "-e", `${commit}^{commit}`])).ok;
}

async function hasEdits(submodule: Submodule): Promise<boolean> {
  mkdirSync(submodule.records, { recursive: true });
  await gitOnFiles(submodule, ["read-tree", "--reset", submodule.commit]);
  return (
    (await gitOnFiles(submodule, ["ls-files", "--modified", "--others", "--exclude-standard"])) !==
    ""
  );
}

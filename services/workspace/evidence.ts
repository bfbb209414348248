// The work is the files. The clone only says what the agent did with git meanwhile.
import { existsSync } from "node:fs";
import path from "node:path";
import { fieldsOf, tryGit } from "../git/git.ts";
import type { Setting } from "../git/settings.ts";
import { commitsFrom, LOG, NO_HOOKS } from "../git/trees.ts";
import { readText } from "../system/files.ts";
import { cloneOf, givenRefsOf, isOwnRepository, writeSettings } from "./clone.ts";
import { statOf } from "./environment/file-names.ts";
import { type FileTree, gitOnFiles } from "./workspace.ts";

/** A commit of the agent's that HEAD may have left behind. */
export interface Tip {
  commit: string;
  /** Where it is, to end a sentence. */
  where: string;
  isStash?: boolean;
  /** It is named by no ref, and so counts only if the files show no work at all. */
  isLoose?: boolean;
}

export interface Evidence {
  /** The commit that the files were made from. It is older than the base if the agent went back. */
  base: string;
  /** Then some files are still the newer commits', so it is unclear why the others are not. */
  isPartlyBack?: boolean;
  messages: string[];
  tips: Tip[];
}

export async function readEvidence(
  files: FileTree,
  base: string,
  settings: Setting[],
): Promise<Evidence> {
  const clone = cloneOf(files);
  // Each commit, stash and move of HEAD is logged there.
  if (!existsSync(path.join(clone, "logs")) || !isOwnRepository(clone, files)) {
    return { base, messages: [], tips: [] };
  }
  writeSettings(clone, files, settings);
  const ask = async (args: string[], input?: string) =>
    (await gitInClone(files, args, { input })).stdout;
  const linesOf = async (args: string[]) => (await ask(args)).split("\n").filter(Boolean);
  const given = [base, ...((readText(givenRefsOf(files)) ?? "").match(/^\w+/gm) ?? [])];
  const own = commitsFrom(
    await ask(
      [...LOG, "--reverse", "--ignore-missing", "HEAD", "--stdin"],
      given.map((sha) => `^${sha}\n`).join(""),
    ),
  );
  const branches = await linesOf([
    "for-each-ref",
    "--no-merged=HEAD",
    "--format=%(objectname) %(refname:short)",
    "refs/heads",
  ]);
  const stashes = await linesOf(["log", "--walk-reflogs", "--format=%H", "refs/stash", "--"]);
  const moves = await linesOf(["log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--"]);
  const lastMove = (kind: RegExp) => moves.find((move) => kind.test(move))?.split(" ")[0];
  const lastCommit = lastMove(/^\w+ commit/);
  // Amending the base takes HEAD off it, and leaves the files as they are.
  const origin = lastMove(/^\w+ commit \(amend\)/) ? (lastMove(/^\w+ (?!commit)/) ?? base) : "HEAD";
  const tips: Tip[] = [
    ...branches
      .map((line) => line.split(" "))
      .map(([commit = "", name]) => ({ commit, where: `on the branch ${name}` })),
    ...stashes.map((commit) => ({ commit, where: "in a stash", isStash: true })),
    ...(lastCommit ? [{ commit: lastCommit, where: "in a commit", isLoose: true }] : []),
  ];
  const older = (await ask(["merge-base", base, origin])) || base;
  return {
    base: older,
    isPartlyBack: older !== base && (await keepsNewerFiles(files, older, base)),
    messages: own.map(({ message }) => message),
    tips: tips.filter(
      ({ commit }, index) =>
        !given.includes(commit) && tips.findIndex((tip) => tip.commit === commit) === index,
    ),
  };
}

/** A checkout touches each file that differs, and a soft or mixed reset does not. */
async function keepsNewerFiles(files: FileTree, older: string, base: string): Promise<boolean> {
  const list = async (command: string, ...args: string[]) =>
    new Set(fieldsOf(await gitOnFiles(files, [command, "--name-only", "-z", ...args])));
  const newer = await list("diff-tree", "-r", "--diff-filter=d", older, base);
  const stillDifferent = await list("diff-index", "--cached", older);
  const touched = await list("diff-files", "--ignore-submodules=all");
  return [...newer].some(
    (name) =>
      stillDifferent.has(name) &&
      !touched.has(name) &&
      statOf(path.join(files.directory, name))?.isFile(),
  );
}

/** Only for a clone whose settings the runner has written since anything else ran in it. */
export function gitInClone(
  files: FileTree,
  args: string[],
  { input, into }: { input?: string; into?: { directory: string; index: string } } = {},
) {
  const { directory } = into ?? files;
  const place = [`--git-dir=${cloneOf(files)}`, `--work-tree=${directory}`];
  const options = { input, env: { GIT_INDEX_FILE: into?.index } };
  return tryGit(
    directory,
    [...place, ...NO_HOOKS, "-c", "submodule.recurse=false", ...args],
    options,
  );
}

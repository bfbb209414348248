import { existsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { shellWord } from "../../schemas/text.ts";
import type { BacklogPaths } from "../store/paths.ts";
import type { Checkout } from "../git/checkout.ts";
import { tryGit } from "../git/git.ts";
import { usersChanges } from "./own-files.ts";
import { someOf, type Survey, survey } from "../git/survey.ts";

/** The files by which git knows that an operation is under way, and the command that it belongs to. */
const OPERATIONS = {
  MERGE_HEAD: "merge",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
};

/** Everything about the repository that would make a run refuse to start. */
export async function gitProblems(paths: BacklogPaths): Promise<RaufError[]> {
  const { checkout } = paths;
  if (!checkout) return [noRepository(paths)];
  const state = await survey(checkout.top);
  const problems = [
    unfinishedOperation(checkout),
    detachedHead(checkout, state),
    await missingIdentity(checkout),
    await uncommittedChanges(paths, checkout, state),
  ];
  return problems.filter((problem) => problem !== undefined);
}

export function requireCheckout(paths: BacklogPaths): Checkout {
  if (paths.checkout) return paths.checkout;
  throw noRepository(paths);
}

export function operationsUnderWay(gitDir: string): string[] {
  return Object.entries(OPERATIONS)
    .filter(([file]) => existsSync(path.join(gitDir, file)))
    .map(([, command]) => command);
}

export function unfinishedOperation(checkout: Checkout): RaufError | undefined {
  const [command] = operationsUnderWay(checkout.gitDir);
  if (command === undefined) return undefined;
  return notReady(
    `A ${command} is under way in ${checkout.top}. Finish it, or run: ${gitIn(checkout)} ${command} --abort`,
  );
}

export function detachedHead(checkout: Checkout, { branch }: Survey): RaufError | undefined {
  if (branch !== undefined) return undefined;
  return notReady(
    `HEAD is detached, so commits would be on no branch. Run: ${gitIn(checkout)} switch -c my-work`,
  );
}

export async function missingIdentity(checkout: Checkout): Promise<RaufError | undefined> {
  const knows = async (role: string) =>
    (await tryGit(checkout.top, ["var", `GIT_${role}_IDENT`])).ok;
  if ((await Promise.all([knows("AUTHOR"), knows("COMMITTER")])).every(Boolean)) return undefined;
  return notReady(
    'git has no identity to commit with. Run:\n  git config --global user.name "Your Name"\n  git config --global user.email you@example.com',
  );
}

export async function uncommittedChanges(paths: BacklogPaths, checkout: Checkout, state: Survey) {
  const files = (await usersChanges(paths, checkout, state)).map((change) => change.path);
  if (files.length === 0) return undefined;
  const git = gitIn(checkout);
  const stash =
    state.head === undefined ? "" : `\nor put them away: ${git} stash -u -- ${stashed(files)}`;
  return notReady(
    `You have uncommitted changes, which could get mixed up with an agent's: ${someOf(files)}.\n` +
      `Commit them: ${git} add -A && ${git} commit -m "Work in progress"${stash}`,
    { files },
  );
}

/** A plain `git stash -u` would take an uncommitted backlog with it. */
function stashed(files: string[]): string {
  return files.length <= 8
    ? files.map(shellWord).join(" ")
    : "':(exclude)*.rauf*' ':(exclude)*backlog.json'";
}

export function gitIn({ top }: Pick<Checkout, "top">): string {
  return top === process.cwd() ? "git" : `git -C ${shellWord(top)}`;
}

export function notReady(message: string, details?: Record<string, unknown>): RaufError {
  return new RaufError("GIT_NOT_READY", message, details);
}

function noRepository({ projectPath }: BacklogPaths): RaufError {
  return notReady(
    `${projectPath} is not in a git repository, and rauf commits each item. Run: git init ${shellWord(projectPath)}`,
  );
}

import { existsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { oneLine, shellWord, someOf } from "../../schemas/text.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { type Checkout, gitIn } from "../git/checkout.ts";
import { tryGit } from "../git/git.ts";
import { isOn, readSettings } from "../git/settings.ts";
import { usersChanges } from "./own-files.ts";
import { type Status, statusOf } from "../git/status.ts";

const SIGNING_PATIENCE_MS = 60_000;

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
  const state = await statusOf(checkout.top);
  const problems = [
    await oldGit(checkout),
    unfinishedOperation(checkout),
    detachedHead(checkout, state),
    (await missingIdentity(checkout)) ?? (await brokenSigning(checkout)),
    modifiedFiles(checkout, await usersChanges(paths, checkout, state)),
  ];
  return problems.filter((problem) => problem !== undefined);
}

export function requireCheckout(paths: BacklogPaths): Checkout {
  if (paths.checkout) return paths.checkout;
  throw noRepository(paths);
}

export async function oldGit({ top }: Checkout): Promise<RaufError | undefined> {
  const { stdout } = await tryGit(top, ["version"]);
  const [major = 0, minor = 0] = stdout.match(/\d+/g)?.map(Number) ?? [];
  return major > 2 || minor >= 38
    ? undefined
    : notReady(
        `rauf needs git 2.38 or later, and this is ${stdout || "no git"}. Install a newer one.`,
      );
}

export function unfinishedOperation(checkout: Checkout): RaufError | undefined {
  const [, command] =
    Object.entries(OPERATIONS).find(([file]) => existsSync(path.join(checkout.gitDir, file))) ?? [];
  if (command === undefined) return undefined;
  return notReady(
    `A ${command} is under way in ${checkout.top}. Finish it, or run: ${gitIn(checkout)} ${command} --abort`,
  );
}

export function detachedHead(checkout: Checkout, { branch }: Status): RaufError | undefined {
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

/** Signs a commit that is on no branch. That also has the key unlocked while its owner is still there. */
export async function brokenSigning(checkout: Checkout): Promise<RaufError | undefined> {
  if (!isOn(await readSettings(checkout), "commit.gpgsign")) return undefined;
  const { stdout: tree } = await tryGit(checkout.top, ["mktree"], { input: "" });
  const sign = ["commit-tree", "--gpg-sign", "-m", "Try the key", tree];
  const { ok, stderr } = await tryGit(checkout.top, sign, { timeoutMs: SIGNING_PATIENCE_MS });
  if (ok) return undefined;
  return notReady(
    `git cannot sign a commit, so no item could land: ${oneLine(stderr, 500) || "the key did not answer"}\n` +
      `Unlock or repair the key, or stop signing here: ${gitIn(checkout)} config commit.gpgSign false`,
  );
}

export function modifiedFiles(
  checkout: Checkout,
  changes: Status["changes"],
): RaufError | undefined {
  const files = changes.filter(({ untracked }) => !untracked).map((change) => change.path);
  if (files.length === 0) return undefined;
  const git = gitIn(checkout);
  // A plain `git stash` would take an uncommitted backlog with it.
  const stashed =
    files.length <= 8
      ? files.map(shellWord).join(" ")
      : "':(exclude)*.rauf*' ':(exclude)*backlog.json'";
  return notReady(
    `You have uncommitted changes, which no agent would see: ${someOf(files)}.\n` +
      `Commit them: ${git} commit -am "Work in progress"\nor put them away: ${git} stash -- ${stashed}\nor run without them: add --force`,
    { files },
  );
}

export function notReady(message: string, details?: Record<string, unknown>): RaufError {
  return new RaufError("GIT_NOT_READY", message, details);
}

function noRepository({ projectPath }: BacklogPaths): RaufError {
  return notReady(
    `${projectPath} is not in a git repository, and rauf commits each item. Run: git init ${shellWord(projectPath)}`,
  );
}

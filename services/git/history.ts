import { isCommitOf } from "../landing/commit-message.ts";
import { fieldsOf, git, tryGit } from "./git.ts";

const RUN_ACTION = "rauf";

/** Marks, in the reflog, what a process of the run does to a branch. All else is the user's doing. */
export const AS_THE_RUN = { GIT_REFLOG_ACTION: RUN_ACTION };

export interface Commit {
  sha: string;
  message: string;
}

/** Oldest first. */
export async function commitsIn(directory: string, range: string): Promise<Commit[]> {
  const args = ["log", "--reverse", "--no-show-signature", "-z", "--format=%H %B", range, "--"];
  return fieldsOf(await git(directory, args)).map(splitLine);
}

export async function findItemCommit(
  directory: string,
  range: string,
  item: { backlog: string; itemId: string },
): Promise<string | undefined> {
  return (await commitsIn(directory, range)).find(({ message }) => isCommitOf(message, item))?.sha;
}

/** Where a branch would be without what the run has done to it since it was at `base`. */
export async function withoutRunsCommits(directory: string, branch: string, base: string) {
  const moves = await reflog(directory, `refs/heads/${branch}`);
  return moves.find(({ sha, message }) => sha === base || !isTheRuns(message))?.sha ?? base;
}

export async function runMovedHeadLast(directory: string): Promise<boolean> {
  const [last] = await reflog(directory, "HEAD");
  return last !== undefined && isTheRuns(last.message);
}

export async function moveRef(directory: string, ref: string, sha: string): Promise<void> {
  await git(directory, ["update-ref", "--no-deref", "-m", RUN_ACTION, ref, sha]);
}

export async function returnToBranch(directory: string, branch: string): Promise<void> {
  await git(directory, ["symbolic-ref", "-m", RUN_ACTION, "HEAD", `refs/heads/${branch}`]);
}

async function reflog(directory: string, ref: string): Promise<Commit[]> {
  const args = ["log", "-g", "-n1000", "--no-show-signature", "-z", "--format=%H %gs", ref, "--"];
  return fieldsOf((await tryGit(directory, args)).stdout).map(splitLine);
}

function isTheRuns(reflogMessage: string): boolean {
  return reflogMessage.split(/[ :]/, 1)[0] === RUN_ACTION;
}

function splitLine(line: string): Commit {
  const space = line.indexOf(" ");
  return { sha: line.slice(0, space), message: line.slice(space + 1) };
}

// Release 1.0 and its agents signed their entries in the reflog. All others are the user's.
import { tryGit } from "../../git/git.ts";
import { commitsFrom } from "../../git/trees.ts";
import type { SlotRecord } from "../../store/format-1.ts";

export const SIGNATURE = "rauf";

/** Where the run's branch would be without what the run has done to it since `base`. */
export async function withoutRunsCommits(top: string, { branch, base }: SlotRecord) {
  const moves = await reflog(top, `refs/heads/${branch}`);
  if (moves.length === 0) return (await commitAt(top, `refs/heads/${branch}`)) ?? base;
  // `git checkout -B` signs only HEAD's entry.
  const mayHaveReset = await runMovedHeadLast(top);
  const isRuns = (message: string) =>
    isSigned(message) || (mayHaveReset && message.startsWith("branch: "));
  return moves.find(({ sha, message }) => sha === base || !isRuns(message))?.sha ?? base;
}

export async function runMovedHeadLast(top: string): Promise<boolean> {
  const [last] = await reflog(top, "HEAD");
  return last !== undefined && isSigned(last.message);
}

export async function commitAt(top: string, name: string): Promise<string | undefined> {
  return (await tryGit(top, ["rev-parse", "--quiet", "--verify", name])).stdout || undefined;
}

async function reflog(top: string, ref: string) {
  const args = ["log", "-g", "--no-show-signature", "-z", "--format=%H %gs", ref, "--"];
  return commitsFrom((await tryGit(top, args)).stdout);
}

function isSigned(message: string): boolean {
  return message.split(/[ :]/, 1)[0] === SIGNATURE;
}

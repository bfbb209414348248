import { isCommitOf } from "../../landing/commit-message.ts";
import { tryGit } from "../../git/git.ts";
import { commitsIn, returnToBranch, withoutRunsCommits } from "../../git/history.ts";
import { operationsUnderWay } from "../../landing/readiness.ts";
import type { Survey } from "../../git/survey.ts";
import { findCheckout } from "../../git/checkout.ts";
import type { Slot } from "./slot.ts";

export function headHasMoved(slot: Slot, { head, branch }: Survey): boolean {
  return head !== slot.record.base || branch !== (slot.inPlace ? slot.record.branch : undefined);
}

/** A merge that the agent left open would turn the item's commit into a merge commit. */
export async function quitOperations(slot: Slot): Promise<void> {
  const gitDir = findCheckout(slot.directory)?.gitDir;
  for (const command of gitDir ? operationsUnderWay(gitDir) : []) {
    await tryGit(slot.directory, [command, "--quit"]);
  }
}

/**
 * Takes the agent's commits off the branch and keeps their files and messages. The user's commits
 * stay. Returns the commit that the files now in the working tree were made from.
 */
export async function foldAgentCommits(slot: Slot, { head }: Survey): Promise<string> {
  const { directory, record, repository } = slot;
  const base = slot.inPlace
    ? await withoutRunsCommits(directory, record.branch, record.base)
    : record.base;
  const commits = head === undefined ? [] : await commitsIn(directory, `${base}..${head}`);
  const item = { backlog: repository.paths.name, itemId: record.itemId };
  const messages = commits
    .map(({ message }) => message)
    .filter((message) => !isCommitOf(message, item) && !record.agentMessages.includes(message));
  const fork = await tryGit(directory, ["merge-base", base, head ?? base]);
  slot.save({ base, agentMessages: [...record.agentMessages, ...messages] });
  await slot.moveHead(base);
  if (slot.inPlace) await returnToBranch(directory, record.branch);
  return fork.ok ? fork.stdout : base;
}

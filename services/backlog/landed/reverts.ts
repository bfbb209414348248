import { tryGit } from "../../git/git.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { itemIdIn } from "../trailers.ts";

/** For a merge, git also names the parent whose side stays. */
const REVERTS =
  /^This reverts commit ([\da-f]{7,})(?:.*, reversing\s+changes made to ([\da-f]{7,}))?/gm;

export interface LoggedCommit {
  sha: string;
  /** When it was authored, to the second. A rebase keeps that. */
  time: number;
  /** The revision by which git came to it. */
  source: string;
  message: string;
}

/** A commit with which an item landed. */
export interface ItemCommit extends LoggedCommit {
  itemId: string;
  revertedBy?: LoggedCommit;
  /** It has the work of other items too, so it is not this item's to show or to revert. */
  isSquash?: true;
}

/** A commit that has put the changes of some items on the branch, or taken them off. */
interface BranchChange {
  commit: LoggedCommit;
  landings: ItemCommit[];
  undoes: boolean;
}

/** Gives the items' commits that a revert takes back, if the commit that it names says nothing of them. */
export type FindUnquoted = (sha: string, revert: LoggedCommit) => Promise<ItemCommit[]>;

/** The commits of a backlog's items among these, oldest first, each with the revert that holds now. */
export async function withReverts(
  commits: LoggedCommit[],
  { name: backlog, projectPath }: BacklogPaths,
  findUnquoted?: FindUnquoted,
) {
  const steps: BranchChange[] = [];
  const all: ItemCommit[] = [];
  const everReverted = new Set<ItemCommit>();
  for (const commit of commits) {
    const { message } = commit;
    const isSquash = (message.match(/^Rauf-Item: /gm) ?? []).length > 1;
    if (isSquash || !isRevert(message)) {
      const landings = landingsIn(commit, backlog, isSquash);
      all.push(...landings);
      if (landings.length > 0) steps.push({ commit, landings, undoes: false });
      continue;
    }
    for (const [, sha = "", mainline] of message.matchAll(REVERTS)) {
      const step = mainline
        ? await merged(projectPath, `${mainline}..${sha}`, all)
        : revertedStep(steps, sha, message, backlog);
      const undoes = step?.undoes ?? false;
      const landings = step?.landings ?? (await findUnquoted?.(sha, commit)) ?? [];
      if (!step) all.push(...landings);
      for (const landing of landings) {
        landing.revertedBy = undoes ? undefined : commit;
        everReverted.add(landing);
      }
      if (landings.length > 0) steps.push({ commit, landings, undoes: !undoes });
    }
  }
  return all.filter((landing) => !landing.isSquash || everReverted.has(landing));
}

export function isRevert(message: string): boolean {
  return message.search(REVERTS) >= 0;
}

export function revertedShas(message: string): string[] {
  return [...message.matchAll(REVERTS)].map(([, sha = ""]) => sha);
}

/** A squash merge quotes the messages of all that it merged, and git's own indents them. */
function landingsIn(commit: LoggedCommit, backlog: string, isSquash: boolean): ItemCommit[] {
  const itemId = isSquash ? undefined : itemIdIn(commit.message, backlog);
  if (itemId !== undefined) return [{ ...commit, itemId }];
  const quoted = commit.message
    .replace(/^ +/gm, "")
    .split(/(?<=^Rauf-Item: .*)\n/m)
    .flatMap((message): ItemCommit[] => {
      const id = itemIdIn(message, backlog);
      return id === undefined ? [] : [{ ...commit, message, itemId: id, isSquash: true }];
    });
  const rejected = quoted.filter(({ message }) => isRevert(message));
  return quoted.filter((one) => !rejected.some((other) => other.itemId === one.itemId));
}

/** After a rebase the hash is another, but git has quoted the subject, and rauf has named the item. */
function revertedStep(steps: BranchChange[], sha: string, message: string, backlog: string) {
  const itemId = itemIdIn(message, backlog);
  const isOfItem = (landing: ItemCommit) =>
    landing.itemId === itemId && !landing.revertedBy && !landing.isSquash;
  return (
    steps.findLast(({ commit }) => commit.sha.startsWith(sha)) ??
    steps.findLast(({ commit }) =>
      message.startsWith(`Revert "${commit.message.split("\n", 1).join()}"`),
    ) ??
    steps.findLast(({ landings, undoes }) => !undoes && landings.some(isOfItem))
  );
}

async function merged(directory: string, range: string, all: ItemCommit[]) {
  const shas = new Set((await tryGit(directory, ["rev-list", range, "--"])).stdout.split("\n"));
  const landings = all.filter(({ sha, revertedBy }) => shas.has(sha) && !revertedBy);
  return { landings, undoes: false };
}

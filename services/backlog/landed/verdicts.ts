// The backlog says what was done. git says whether the checkout's branch still has it.
import path from "node:path";
import { type Item } from "../../../schemas/backlog.ts";
import { isRejected } from "../../../schemas/item-facts.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { readText } from "../../system/files.ts";
import { groupBy } from "../../system/group-by.ts";
import { completes, isCommitOf, readCommitsAndSquashes, readItemCommits } from "../item-commits.ts";
import type { ItemCommit } from "./reverts.ts";
import { committedItems } from "./committed-backlog.ts";
import { presenceTest } from "./squashed.ts";

export interface Verdict {
  item: Item;
  /** `restored` is a rejected item whose revert has been reverted. `left` is a commit that no branch has. */
  kind: "reverted" | "restored" | "elsewhere" | "left";
  commit: ItemCommit;
}

/**
 * The items that git says something else of than the backlog. Without a commit as evidence, as in a
 * shallow clone, the backlog stands. `runStart` is given by a run, whose own commits prove nothing.
 */
export async function askGit(
  paths: BacklogPaths,
  all: Item[],
  runStart?: string,
): Promise<Verdict[]> {
  return verdictsOn(paths, all, await readCommitsAndSquashes(paths, all), runStart);
}

/** The same for a caller that has read the branch's commits already. */
export async function verdictsOn(
  paths: BacklogPaths,
  all: Item[],
  commits: ItemCommit[],
  runStart?: string,
): Promise<Verdict[]> {
  const items = all.filter(({ status }) => status !== "in_progress");
  const here = newestAmong(commits);
  const onBranch = items.flatMap((item) => verdictOnBranch(item, here(item)) ?? []);
  const judged = new Set(onBranch.map(({ item }) => item));
  const open = items.filter((item) => {
    const commit = here(item);
    return !judged.has(item) && !isRejected(item) && !(commit && completes(commit, item));
  });

  const isNews = (item: Item, commit: ItemCommit) =>
    !commit.revertedBy &&
    commit.time > (here(item)?.time ?? 0) &&
    (item.status === "done" ? completes(commit, item) : !isReworkedSince(item, commit));
  const search = async (kind: Verdict["kind"], among: Item[], revisions: string[]) => {
    const newest = newestAmong(await readItemCommits(paths, among, [...revisions, "^HEAD"]));
    return among.flatMap((item): Verdict[] => {
      const commit = newest(item);
      return commit && isNews(item, commit) ? [{ item, kind, commit }] : [];
    });
  };

  const doubted = await withoutCommitted(paths, open, runStart);
  const elsewhere = await search("elsewhere", doubted, otherBranches(paths));
  const found = new Set(elsewhere.map(({ item }) => item));
  const missing = doubted.filter((item) => wasCompleted(item) && !found.has(item));
  const offBranch = [...elsewhere, ...(await search("left", missing, ["--reflog"]))];
  if (offBranch.length === 0) return onBranch;
  const presenceOf = await presenceTest(
    paths,
    offBranch.map(({ commit }) => commit),
  );
  const lacking = offBranch.filter(({ item, commit }) =>
    item.status === "done" ? presenceOf(commit) === "absent" : presenceOf(commit) !== "present",
  );
  return [...onBranch, ...lacking];
}

function verdictOnBranch(item: Item, commit: ItemCommit | undefined): Verdict | undefined {
  if (!commit) return undefined;
  const { revertedBy, time } = commit;
  const wasNoted = Date.parse(item.rejectedAt ?? "") >= time;
  if (isRejected(item)) return revertedBy ? undefined : { item, kind: "restored", commit };
  if (!revertedBy || wasNoted || isReworkedSince(item, revertedBy)) return undefined;
  const isDoneAnew =
    item.status === "done" && !(Date.parse(item.completedAt ?? "") < revertedBy.time + 1000);
  return isDoneAnew ? undefined : { item, kind: "reverted", commit };
}

function newestAmong(commits: ItemCommit[]) {
  const byItem = groupBy(commits, ({ itemId }) => itemId);
  return (item: Item) => byItem.get(item.id)?.findLast((commit) => isCommitOf(item, commit));
}

function isReworkedSince({ rework }: Item, { time }: { time: number }): boolean {
  return Date.parse(rework?.at(-1)?.at ?? "") >= time + 1000;
}

function wasCompleted({ status, completedAt }: Item): boolean {
  return status === "done" && Boolean(completedAt);
}

/** A committed backlog travels with the work, through any kind of merge. */
async function withoutCommitted(paths: BacklogPaths, items: Item[], runStart?: string) {
  const unfinished = items.filter(({ status }) => status !== "done");
  if (!paths.checkout || !items.some(wasCompleted)) return unfinished;
  const atHead = await committedItems(paths, "HEAD");
  const committed = new Map(atHead.map((item) => [item.id, item.completedAt]));
  const isDoubted = ({ id, completedAt }: Item) =>
    committed.get(id) !== completedAt ||
    (runStart !== undefined && (completedAt ?? "") >= runStart);
  return [...unfinished, ...items.filter((item) => wasCompleted(item) && isDoubted(item))];
}

/** What a run's branch has pushed is no other branch: a commit that only that has was dropped here. */
function otherBranches({ checkout }: BacklogPaths): string[] {
  const head = (checkout && readText(path.join(checkout.gitDir, "HEAD"))) ?? "";
  const own = /^ref: refs\/heads\/(rauf[/-].+)/.exec(head)?.[1];
  const pushed = own ? [`--exclude=*/${own}`, `--exclude=*/${own}--part-*`] : [];
  return ["--branches", "--exclude=*/HEAD", ...pushed, "--remotes"];
}

import { chosenItems } from "../../machines/loop/scheduler.ts";
import type { Backlog, Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { assertNoCrash } from "../backlog/between-runs.ts";
import { isCommitOf, readItemCommits } from "../backlog/item-commits.ts";
import { followGit } from "../backlog/landed/follow-git.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { asRejected, changeItem, findItem } from "../backlog/transitions.ts";
import { finishRevert, forgetLanding } from "../landing/finish-revert.ts";
import { gitProblems } from "../landing/readiness.ts";
import { takeOver } from "../run/start/take-over.ts";
import { commandFor } from "../store/paths.ts";
import { landRevert } from "./land-revert.ts";

export interface Rejection {
  item: Item;
  /** The item's commits that are in effect on the branch, oldest first. */
  commits: string[];
  /** The done items that depend on it, directly or not. They stay. */
  dependents: Item[];
}

export interface Rejected extends Rejection {
  revert: string;
  /** Holds the item's last commit. */
  ref: string;
  verified: boolean;
}

/** What `rejectItem` would do. It changes nothing. */
export async function planRejection(store: BacklogStore, id: string): Promise<Rejection> {
  const backlog = store.read();
  const { items } = backlog;
  const item = findItem(backlog, id);
  const all = (await readItemCommits(store.paths, [item])).filter((commit) =>
    isCommitOf(item, commit),
  );
  const commits = all.flatMap(({ sha, revertedBy }) => (revertedBy ? [] : sha));
  const dependents = items.filter(
    (other) =>
      other !== item && other.status === "done" && chosenItems(items, [other.id]).includes(item),
  );
  return { item, commits, dependents };
}

/** Takes an item's change off the branch with a revert that has passed verify, or changes nothing. */
export async function rejectItem(
  store: BacklogStore,
  id: string,
  reason?: string,
): Promise<Rejected> {
  const { paths } = store;
  assertNoCrash(store);
  const { checkout, release } = await takeOver(store);
  try {
    await finishRevert(paths, checkout);
    await followGit(store);
    const plan = await planRejection(store, id);
    assertLanded(store, plan);
    // The user's edits matter only if the revert touches them, which the landing finds out.
    const problem = (await gitProblems(paths)).find(({ details }) => !details?.files);
    if (problem) throw problem;
    const item = asRejected(plan.item, reason?.trim() || "Rejected, with no reason given.");
    const reject = (backlog: Backlog) => changeItem(backlog, id, () => item);
    const rejected = reject(store.read());
    const { record, ...result } = await landRevert(paths, { ...plan, rejected, reason });
    await store.update(reject);
    await forgetLanding(checkout, record);
    return { ...plan, item, revert: record.commit, ...result };
  } finally {
    release();
  }
}

function assertLanded({ paths }: BacklogStore, { item, commits }: Rejection): void {
  if (commits.length > 0) return;
  const next = item.rejected
    ? `It is rejected already. To run it again: ${commandFor(paths, "backlog unblock", item.id)}`
    : `See where its work is: ${commandFor(paths, "report")}`;
  throw new RaufError(
    "TRANSITION_INVALID",
    `This branch has no commit of item ${item.id} to revert. ${next}`,
    { itemId: item.id },
  );
}

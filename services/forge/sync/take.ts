import type { Item } from "../../../schemas/backlog.ts";
import { addItems } from "../../backlog/add-items.ts";
import { archivedItems } from "../../backlog/archive.ts";
import { reworkItem } from "../../backlog/rework.ts";
import type { PullRequest } from "../api/forge.ts";
import { commitsIn, itemIdsOf } from "../commits.ts";
import type { Visit } from "../visit.ts";

export interface Feedback {
  externalId: string;
  /** For a new item. */
  title: string;
  text: string;
}

export interface Taken extends Omit<Feedback, "text"> {
  itemId: string;
  as: "rework" | "new_item";
}

/** All that the backlog has taken from a forge. One write adds the work and its id, so nothing else is recorded. */
export function takenIds({ paths, store }: Visit): string[] {
  return [...store.read().items, ...archivedItems(paths)].flatMap(externalIdsOf);
}

export function externalIdsOf({ externalId, rework = [] }: Item): string[] {
  return [externalId, ...rework.map((entry) => entry.externalId)].flatMap((id) => id ?? []);
}

/** Gives the feedback to the item, or without one to a new item. */
export async function take(
  visit: Visit,
  pullRequest: PullRequest,
  { text, ...feedback }: Feedback,
  item: Item | undefined,
): Promise<Taken[]> {
  const { paths, store, branch } = visit;
  if (item?.status === "in_progress") {
    visit.remote.notify(
      `Item ${item.id} is being worked on, so ${feedback.externalId} waits for the next sync.`,
    );
    return [];
  }
  if (item) {
    await reworkItem(store, item.id, text, feedback.externalId);
    return [{ ...feedback, itemId: item.id, as: "rework" }];
  }
  // By depending on a part's first item, it joins that part.
  const isPart = pullRequest.branch !== branch.name;
  const inPart = isPart
    ? itemIdsOf(await commitsIn(paths, `${branch.baseCommit}..${pullRequest.commit}`))
    : [];
  const dependsOn = inPart.slice(0, 1);
  const added = await addItems(store, [
    { ...feedback, type: "bugfix", priority: 1, description: text, dependsOn },
  ]);
  return added.map(({ id }) => ({ ...feedback, itemId: id, as: "new_item" }));
}

import { isDeepStrictEqual } from "node:util";
import type { Backlog, Item } from "../../schemas/backlog.ts";

const RUNNER_FIELDS = [
  "status",
  "completedAt",
  "blockedReason",
  "needsHuman",
  "deferred",
  "rejected",
  "rejectedAt",
  "parkedWork",
] as const;

/** Takes from an edited file what a run accepts: new items, and new wording. */
export function acceptDirectEdit(trusted: Backlog, edited: Backlog) {
  if (isDeepStrictEqual(trusted, edited))
    return { backlog: trusted, rejected: [], diverged: false };
  const rejected: string[] = [];
  const unseen = new Map<string, Item>();
  for (const item of edited.items) {
    if (unseen.has(item.id)) rejected.push(`item ${item.id} appeared twice`);
    else unseen.set(item.id, item);
  }

  const kept = trusted.items.map((item) => {
    const edit = unseen.get(item.id);
    unseen.delete(item.id);
    if (!edit) rejected.push(`item ${item.id} was removed`);
    else if (edit.status !== item.status)
      rejected.push(`item ${item.id} was set to ${edit.status}`);
    else return withRunnerFields(edit, item);
    return item;
  });
  const added = [...unseen.values()].map((item): Item => {
    if (item.status === "pending") return item;
    rejected.push(`new item ${item.id} was ${item.status} instead of pending`);
    return { ...item, status: "pending" };
  });
  return { backlog: { ...edited, items: [...kept, ...added] }, rejected, diverged: true };
}

function withRunnerFields(edit: Item, trusted: Item): Item {
  const changed = RUNNER_FIELDS.filter((field) => edit[field] !== trusted[field]);
  return { ...edit, ...Object.fromEntries(changed.map((field) => [field, trusted[field]])) };
}

import type { Backlog, Item, ItemStatus } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";

const ALLOWED: Record<ItemStatus, ItemStatus[]> = {
  pending: ["in_progress", "blocked"],
  in_progress: ["done", "blocked", "pending"],
  blocked: ["pending"],
  done: ["pending"],
};

type Block = Pick<Item, "blockedReason" | "needsHuman" | "deferred" | "rejected" | "rejectedAt">;

/** The item in another status, without the fields that belonged to the old one. */
export function withStatus(item: Item, status: ItemStatus, block: Block = {}): Item {
  if (!ALLOWED[item.status].includes(status)) {
    throw new RaufError(
      "TRANSITION_INVALID",
      `Item ${item.id} cannot go from ${item.status} to ${status}. It can go to: ${ALLOWED[item.status].join(", ")}.`,
      { itemId: item.id },
    );
  }
  const {
    blockedReason: _reason,
    needsHuman: _needsHuman,
    deferred: _deferred,
    rejected: _rejected,
    ...rest
  } = item;
  if (status === "done") {
    const {
      humanAnswer: _answer,
      answeredQuestion: _question,
      earlierAnswers: _earlier,
      parkedWork: _work,
      rejectedAt: _rejectedAt,
      ...finished
    } = rest;
    return { ...finished, status, completedAt: new Date().toISOString() };
  }
  return { ...rest, status, ...(item.completedAt ? { completedAt: null } : {}), ...block };
}

/** It stays blocked until a human unblocks it by its id. */
export function asRejected(item: Item, blockedReason: string): Item {
  const pending = item.status === "pending" ? item : withStatus(item, "pending");
  const rejectedAt = new Date().toISOString();
  return withStatus(pending, "blocked", { blockedReason, rejected: true, rejectedAt });
}

export function findItem(backlog: Backlog, id: string): Item {
  const item = backlog.items.find((candidate) => candidate.id === id);
  if (item) return item;
  throw new RaufError(
    "NOT_FOUND",
    `The backlog has no item ${id}. See its items with: rauf backlog list`,
    {
      itemId: id,
    },
  );
}

/** The backlog with `change` applied to each item. It is the same object if no item changed. */
export function mapItems(backlog: Backlog, change: (item: Item) => Item): Backlog {
  const items = backlog.items.map(change);
  return items.some((item, index) => item !== backlog.items[index])
    ? { ...backlog, items }
    : backlog;
}

export function changeItem(backlog: Backlog, id: string, change: (item: Item) => Item): Backlog {
  const target = findItem(backlog, id);
  return mapItems(backlog, (item) => (item === target ? change(item) : item));
}

/** The backlog with its items in progress pending again. */
export function atRest(backlog: Backlog): Backlog {
  return mapItems(backlog, (item) =>
    item.status === "in_progress" ? withStatus(item, "pending") : item,
  );
}

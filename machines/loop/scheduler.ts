import type { Item } from "../../schemas/backlog.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";

const naturalOrder = new Intl.Collator("en", { numeric: true });

export function sizeOf(item: Item): number {
  return item.estimatedIterations ?? 1;
}

/** The items that can start now, the best first. */
export function eligibleItems(
  items: Item[],
  isReady: (id: string) => boolean,
  slots: number,
): Item[] {
  return items
    .filter((item) => item.status === "pending" && dependenciesOf(item).every(isReady))
    .toSorted(startOrder(items, slots));
}

/** The items that a run takes on: all, or those that it names with all that they depend on. */
export function chosenItems(items: Item[], ids: string[] | undefined): Item[] {
  if (!ids) return items;
  const byId = new Map(items.map((item) => [item.id, item]));
  // The set grows while it is walked.
  const chosen = new Set(ids);
  for (const id of chosen) {
    const item = byId.get(id);
    for (const needed of item ? dependenciesOf(item) : []) chosen.add(needed);
  }
  return items.filter(({ id }) => chosen.has(id));
}

/** The iterations that a run gets for these items, unless the user names a number. */
export function budgetFor(items: Item[]): number {
  return Math.max(20, Math.ceil(1.5 * items.reduce((sum, item) => sum + sizeOf(item), 0)) + 5);
}

export function doneTest(items: Item[], archived: Set<string>): (id: string) => boolean {
  const statuses = new Map(items.map((item) => [item.id, item.status]));
  return (id) => (statuses.has(id) ? statuses.get(id) === "done" : archived.has(id));
}

/** Priority, then with several slots the longest chain of dependents, then id. */
export function startOrder(items: Item[], slots: number): (a: Item, b: Item) => number {
  const chains = slots > 1 ? chainLengths(items) : new Map<string, number>();
  const chainOf = (item: Item) => chains.get(item.id) ?? 0;
  return (a, b) =>
    a.priority - b.priority || chainOf(b) - chainOf(a) || naturalOrder.compare(a.id, b.id);
}

/** For each unfinished item, the size of the longest chain that starts with it. */
export function chainLengths(items: Item[]): Map<string, number> {
  const open = new Map(
    items.filter((item) => item.status !== "done").map((item) => [item.id, item]),
  );
  const dependents = new Map<string, number>();
  for (const item of open.values()) {
    for (const id of dependenciesOf(item)) dependents.set(id, (dependents.get(id) ?? 0) + 1);
  }
  const behind = new Map<string, number>();
  const lengths = new Map<string, number>();
  // From the ends of the chains backwards. The list grows while it is walked.
  const ready = [...open.values()].filter((item) => !dependents.has(item.id));
  for (const item of ready) {
    const length = sizeOf(item) + (behind.get(item.id) ?? 0);
    lengths.set(item.id, length);
    for (const id of dependenciesOf(item)) {
      behind.set(id, Math.max(behind.get(id) ?? 0, length));
      dependents.set(id, (dependents.get(id) ?? 0) - 1);
      const dependency = open.get(id);
      if (dependency && dependents.get(id) === 0) ready.push(dependency);
    }
  }
  return lengths;
}

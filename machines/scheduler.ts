import type { Item } from "../schemas/backlog.ts";
import { dependenciesOf } from "../schemas/item-facts.ts";

const naturalOrder = new Intl.Collator("en", { numeric: true });

export function effortOf(item: Item): number {
  return item.estimatedIterations ?? 1;
}

/** The items that can start now, the best first. */
export function eligibleItems(items: Item[], archived: Set<string>, slots: number): Item[] {
  const isDone = doneTest(items, archived);
  return items
    .filter((item) => item.status === "pending" && dependenciesOf(item).every(isDone))
    .toSorted(startOrder(items, slots));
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

/** For each unfinished item, the effort of the longest chain that starts with it. */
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
    const length = effortOf(item) + (behind.get(item.id) ?? 0);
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

import type { Item } from "../../schemas/backlog.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import type { RunPlan } from "../../schemas/plan.ts";
import { chainLengths, doneTest, sizeOf, startOrder } from "./scheduler.ts";

type Order = RunPlan["order"];

/** Plays the scheduler through, as if every item landed after its estimated size. */
export function forecast(items: Item[], archived: Set<string>, slots: number): Order {
  const isDone = doneTest(items, archived);
  const compare = startOrder(items, slots);
  const pending = items.filter((item) => item.status === "pending").toSorted(compare);
  const rank = new Map(pending.map((item, index) => [item, index]));
  const missing = new Map<Item, number>();
  const dependents = new Map<string, Item[]>(pending.map((item) => [item.id, []]));
  for (const item of pending) {
    const needs = dependenciesOf(item).filter((id) => !isDone(id));
    missing.set(item, needs.length);
    for (const id of needs) dependents.get(id)?.push(item);
  }

  const order: Order = [];
  const ready = pending.filter((item) => missing.get(item) === 0);
  let running: Order = [];
  for (let now = 0; ready.length + running.length > 0;) {
    for (const item of ready.splice(0, slots - running.length)) {
      const slot = freeSlot(running);
      const entry = {
        itemId: item.id,
        title: item.title,
        slot,
        start: now,
        end: now + sizeOf(item),
      };
      running.push(entry);
      order.push(entry);
    }
    now = Math.min(...running.map((entry) => entry.end));
    for (const { itemId } of running.filter((entry) => entry.end === now)) {
      for (const item of dependents.get(itemId) ?? []) {
        missing.set(item, (missing.get(item) ?? 0) - 1);
        if (missing.get(item) === 0) ready.splice(placeAmong(ready, item, rank), 0, item);
      }
    }
    running = running.filter((entry) => entry.end > now);
  }
  return order;
}

function placeAmong(sorted: Item[], item: Item, rank: Map<Item | undefined, number>): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((rank.get(sorted[middle]) ?? 0) < (rank.get(item) ?? 0)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function freeSlot(taken: { slot?: number }[]): number {
  let slot = 0;
  while (taken.some((other) => other.slot === slot)) slot++;
  return slot;
}

/** How much sooner than one worker the forecast finishes. */
export function speedUpOf(order: Order): number {
  const total = order.reduce((sum, { start, end }) => sum + end - start, 0);
  const finish = order.reduce((latest, { end }) => Math.max(latest, end), 0);
  return finish === 0 ? 1 : Math.round((100 * total) / finish) / 100;
}

/** The ids of the longest chain among items that can all run. */
export function criticalPath(items: Item[]): string[] {
  const lengths = chainLengths(items);
  const lengthOf = (item: Item | undefined) => (item && lengths.get(item.id)) ?? 0;
  const next = new Map<string | undefined, Item>();
  for (const item of items) {
    for (const id of [undefined, ...dependenciesOf(item)]) {
      if (lengthOf(item) > lengthOf(next.get(id))) next.set(id, item);
    }
  }
  const path: string[] = [];
  for (let item = next.get(undefined); item; item = next.get(item.id)) path.push(item.id);
  return path;
}

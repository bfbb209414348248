import type { Item } from "../../schemas/backlog.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import type { RunPlan } from "../../schemas/plan.ts";
import { chainLengths, doneTest, sizeOf, startOrder } from "./scheduler.ts";

type PlannedOrder = RunPlan["order"];

/** How verify holds a run up. Its time is in the unit of the items' sizes. */
export interface Verifying {
  time: number;
  atOnce: number;
  eager: boolean;
}

const NO_VERIFY: Verifying = { time: 0, atOnce: 1, eager: false };

/** Plays the scheduler through, as if every item passed at once. An entry ends when it lands. */
export function forecast(
  items: Item[],
  archived: Set<string>,
  slots: number,
  verifying = NO_VERIFY,
): PlannedOrder {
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

  const order: PlannedOrder = [];
  const ready = pending.filter((item) => missing.get(item) === 0);
  const landingAfter = mergeQueue(verifying);
  let running: { entry: PlannedOrder[number]; slot: number; until: number; queued?: boolean }[] =
    [];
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
      running.push({ entry, slot, until: entry.end });
      order.push(entry);
    }
    now = Math.min(...running.map(({ until }) => until));
    for (const place of running.filter(({ until, queued }) => until === now && !queued)) {
      place.queued = true;
      place.entry.end = landingAfter(now);
      if (!verifying.eager) place.until = place.entry.end;
    }
    for (const { entry } of running.filter(({ until }) => until === now)) {
      for (const item of dependents.get(entry.itemId) ?? []) {
        missing.set(item, (missing.get(item) ?? 0) - 1);
        if (missing.get(item) === 0) ready.splice(placeAmong(ready, item, rank), 0, item);
      }
    }
    running = running.filter(({ until }) => until > now);
  }
  return order;
}

/** Gives the time at which work lands, for each piece of work in the order of its arrival. */
function mergeQueue({ time, atOnce }: Verifying): (arrival: number) => number {
  const landings: number[] = [];
  return (arrival) => {
    const landing = Math.max(arrival, landings.at(-atOnce) ?? 0) + time;
    landings.push(landing);
    return landing;
  };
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

export function finishOf(order: PlannedOrder): number {
  return order.reduce((latest, { end }) => Math.max(latest, end), 0);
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

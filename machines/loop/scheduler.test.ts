import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { backlogs } from "../../tests/support/chart-facts.ts";
import { World } from "../../tests/support/chart-world.ts";
import { item } from "../../tests/support/project.ts";
import { criticalPath, finishOf, forecast } from "./forecast.ts";
import { doneTest, eligibleItems, sizeOf } from "./scheduler.ts";

const NONE = new Set<string>();
const mixed = backlogs(12, ["pending", "pending", "pending", "done", "blocked"]);
const slotCounts = fc.integer({ min: 1, max: 4 });
const ids = (items) => items.map(({ id }) => id);

function forAll(arbitrary, check: (items: any[], slots: number) => void, numRuns = 200) {
  fc.assert(fc.property(arbitrary, slotCounts, check), { seed: 1, numRuns });
}

/** The longest chain that starts with an item, the slow and obvious way. */
function chainOf(first, items): number {
  const behind = items.filter((it) => it.status !== "done" && it.dependsOn.includes(first.id));
  return sizeOf(first) + Math.max(0, ...behind.map((it) => chainOf(it, items)));
}

function ranked(candidates, items, slots: number) {
  const chain = (it) => (slots > 1 ? chainOf(it, items) : 0);
  const number = (it) => Number(it.id.slice(1));
  return candidates.toSorted(
    (a, b) => a.priority - b.priority || chain(b) - chain(a) || number(a) - number(b),
  );
}

function readyAmong(items, isDone: (id: string) => boolean) {
  return items.filter((it) => it.status === "pending" && it.dependsOn.every(isDone));
}

const doneIn = (items) => (id: string) => items.find((it) => it.id === id).status === "done";

describe("the scheduler", () => {
  it("offers the pending items whose dependencies are done: by priority, chain, then id", () => {
    forAll(mixed, (items, slots) => {
      const expected = ranked(readyAmong(items, doneIn(items)), items, slots);
      expect(ids(eligibleItems(items, doneTest(items, NONE), slots))).toEqual(ids(expected));
    });
  });

  it("counts an archived item as done, unless the backlog has that id again", () => {
    const needs = (id: string) => item(`after-${id}`, { dependsOn: [id] });
    const items = [needs("old"), needs("lost"), needs("back"), item("back", { status: "blocked" })];
    expect(ids(eligibleItems(items, doneTest(items, new Set(["old", "back"])), 1))).toEqual([
      "after-old",
    ]);
  });

  it("never offers an item that is in a cycle, and still offers the others", () => {
    const items = [item("a", { dependsOn: ["b"] }), item("b", { dependsOn: ["a"] }), item("c")];
    expect(ids(eligibleItems(items, doneTest(items, NONE), 2))).toEqual(["c"]);
    expect(forecast(items, NONE, 2)).toHaveLength(1);
  });

  it("leaves no slot of a running loop idle while an item is eligible", () => {
    const check = (items, parallel: number) => {
      const world = new World({ parallel }, items);
      for (let step = 0, pending; (pending = world.pending()).length > 0; step++) {
        world.finish(pending[(step * 7) % pending.length]);
        const busy = world.context.active.map(({ itemId }) => itemId);
        const ready = ids(readyAmong(world.items, doneIn(world.items)));
        const waiting = ready.filter((id) => !busy.includes(id));
        if (world.path === "running.working" && busy.length < parallel) expect(waiting).toEqual([]);
      }
      expect(world.state.completedItems).toHaveLength(items.length);
    };
    forAll(backlogs(6), check, 30);
  });
});

describe("the forecast", () => {
  it("fills every free slot with the best item whose dependencies have landed", () => {
    forAll(mixed, (items, slots) => {
      const order = forecast(items, NONE, slots);
      const entryOf = (id: string) => order.find(({ itemId }) => itemId === id);
      for (const now of new Set([0, ...order.flatMap(({ start, end }) => [start, end])])) {
        const landed = (id: string) => doneIn(items)(id) || entryOf(id)?.end <= now;
        const ready = readyAmong(items, landed).filter(({ id }) => !(entryOf(id)?.start < now));
        const running = order.filter(({ start, end }) => start <= now && now < end);
        const started = running.filter(({ start }) => start === now).map(({ itemId }) => itemId);
        const free = slots - (running.length - started.length);
        expect(started).toEqual(ids(ranked(ready, items, slots).slice(0, free)));
        expect(new Set(running.map(({ slot }) => slot % slots)).size).toBe(running.length);
      }
    });
  });

  it("counts verify once in an eager chain, and as often as the cores demand in a wide backlog", () => {
    const chain = [
      item("001"),
      item("002", { dependsOn: ["001"] }),
      item("003", { dependsOn: ["002"] }),
    ];
    const wide = [item("001"), item("002"), item("003")];
    const finish = (items, slots, verifying) =>
      finishOf(forecast(items, NONE, slots, { time: 1, atOnce: 1, eager: false, ...verifying }));
    expect([finish(chain, 1, {}), finish(chain, 1, { eager: true })]).toEqual([6, 4]);
    expect([finish(wide, 3, {}), finish(wide, 3, { atOnce: 3 })]).toEqual([4, 2]);
  });

  it("names the order that a serial run then takes", () => {
    const check = (items) => {
      const planned = forecast(items, NONE, 1).map(({ itemId }) => itemId);
      expect(new World({}, items).rest().state.completedItems).toEqual(planned);
    };
    forAll(backlogs(6), check, 30);
  });

  it("takes as long as the critical path when slots are plenty, and promises no more than it has", () => {
    forAll(backlogs(12), (items, slots) => {
      const path = criticalPath(items).map((id) => items.find((it) => it.id === id));
      path.slice(1).forEach((step, index) => expect(step.dependsOn).toContain(path[index].id));
      const finish = Math.max(...forecast(items, NONE, items.length).map(({ end }) => end));
      expect(path.reduce((sum, step) => sum + sizeOf(step), 0)).toBe(finish);
      expect(finishOf(forecast(items, NONE, slots))).toBeGreaterThanOrEqual(finish);
    });
  });
});

import fc from "fast-check";
import { expect, it } from "vitest";
import { isLive } from "../schemas/state.ts";
import * as facts from "../tests/support/chart-facts.ts";
import { type Pending, World } from "../tests/support/chart-world.ts";
import { failure } from "./item/failure.ts";

const { AGENT, HOUR, limit, LOGGED_OUT, OUTAGE } = facts;
const [STALE, CHANGED] = [{ kind: "stale" }, { kind: "changed" }];
const failed = (kind) => ({ kind: "failed", failure: failure(kind, "It failed.") });

function troubles({ now }: World) {
  const limits = [limit(now + HOUR), limit(now - HOUR), limit(), limit(now + 50 * HOUR, "7d")];
  return [...limits, OUTAGE, LOGGED_OUT].map((trouble) => ({ failure: trouble }));
}

/** What an effect can answer, apart from its usual outcome. */
function mishaps(world: World, { name }: Pending): object[] {
  const usage = [{ window: "5h", utilization: 90 }];
  const endings = [...Object.values(AGENT), { ...AGENT.done, usage }, ...troubles(world)];
  const runs = () => endings.map((ending) => world.agentRun(ending));
  const outcomes = {
    prepare: () => [{ kind: "prepared", claim: {} }, { kind: "withdrawn" }],
    providerExecute: runs,
    stage: () => [
      { kind: "staged", edited: false },
      { kind: "staged", edited: true, failure: failure("work", "It left conflict markers.") },
    ],
    enqueue: () => [{ kind: "stacked", ahead: 1 }, failed("conflict")],
    verify: () => [failed("verify"), failed("verify"), CHANGED, STALE],
    awaitTurn: () => [STALE],
    land: () => [failed("hook"), CHANGED, STALE, { kind: "obstructed", reason: "In the way" }],
    verifyBaseline: () => [{ kind: "broken", error: "Already failing" }],
    review: () => runs().map((run) => ({ kind: "reviewed", run })),
  };
  return outcomes[name]?.() ?? [];
}

const pick = <T>(list: T[], choice: number) => list[choice % list.length];

/** Anything that can happen to a loop. A move does nothing where it cannot happen. */
const MOVES = {
  proceed: (world, effect) => effect && world.finish(effect),
  mishap: (world, effect, n) => effect && world.finish(effect, pick(mishaps(world, effect), n)),
  trouble: (world, effect, n) =>
    effect?.name === "providerExecute"
      ? world.finish(effect, world.agentRun(pick(troubles(world), n)))
      : effect && world.finish(effect),
  fail: (world, effect) => effect && effect.name !== "wait" && world.fail(effect),
  crash: (world) => world.restart(),
  cancel: (world, _, n) => world.send({ type: "CANCEL", now: n % 2 === 0 }),
  answer: (world, _, n) => world.answer(pick(world.items, n).id),
  resume: (world) => (isLive(world.state.status) ? world.send({ type: "RESUME" }) : world.resume()),
  stray: (world, _, n) => world.send({ type: pick(["START", "BACKLOG_CHANGED", "RESUME"], n) }),
} satisfies Record<string, (world: World, effect: Pending | undefined, n: number) => unknown>;

type Weights = Partial<Record<keyof typeof MOVES, number>>;

const OUTSIDE: Weights = { fail: 1, crash: 2, cancel: 1, answer: 2, resume: 4, stray: 2 };
const ANYTHING: Weights = { proceed: 30, mishap: 40, ...OUTSIDE };

const options = fc.record(
  {
    parallel: fc.integer({ min: 1, max: 3 }),
    maxIterations: fc.integer({ min: 1, max: 6 }),
    maxRetries: fc.integer({ min: 1, max: 2 }),
    verifyCommand: fc.constantFrom("", "npm test", "npm test"),
    review: fc.constantFrom("off", "fix", "only"),
    pauseOnNeedsHuman: fc.boolean(),
    sleepOnLimit: fc.boolean(),
    maxCost: fc.integer({ min: 2, max: 20 }),
    maxUsage: fc.constant(80),
    fallbackAgent: fc.constant("spare"),
  },
  { requiredKeys: [] },
);

interface Checks {
  always?(world: World): void;
  atEnd?(world: World): void;
}

/** Plays random moves on random backlogs. */
function forAnyHistory(seed: number, weights: Weights, { always, atEnd }: Checks) {
  const names = Object.entries(weights).flatMap(([name, weight]) => Array(weight).fill(name));
  const move = fc.tuple(fc.constantFrom(...names), fc.nat(5), fc.nat(99));
  const moves = fc.array(move, { maxLength: 90, size: "max" });
  const property = fc.property(options, facts.backlogs(4), moves, (chosen, items, history) => {
    const world = new World(chosen, items);
    for (const [name, effect, n] of history) {
      MOVES[name](world, pick(world.pending(), effect), n);
      always?.(world);
    }
    atEnd?.(world);
  });
  fc.assert(property, { seed, numRuns: Number(process.env.CHART_RUNS ?? 100), unbiased: true });
}

function expectRest(world: World) {
  expect(world.rest().state.activeItems).toEqual([]);
  expect([world.context.flights, world.itemActors]).toEqual([[], []]);
  const done = world.items.filter(({ status }) => status === "done").map(({ id }) => id);
  const completed = world.emitted("item_completed").map(({ itemId }) => itemId);
  expect(completed).toHaveLength(done.length);
  expect(new Set(completed)).toEqual(new Set(done));
}

it("no event in any state throws or wedges the loop, and each landing is announced once", () => {
  forAnyHistory(1, ANYTHING, { atEnd: expectRest });
});

it("any snapshot survives JSON, and a new runner brings it to rest without an error", () => {
  forAnyHistory(2, ANYTHING, {
    atEnd(world) {
      const { context } = world;
      const wasLive = isLive(world.state.status);
      expect(JSON.parse(JSON.stringify(context))).toEqual(context);
      expectRest(world.restart());
      if (wasLive) expect(world.state.error).toBeNull();
    },
  });
});

it("the budget and the slots are never overdrawn, and no item has two slots", () => {
  forAnyHistory(3, ANYTHING, {
    always({ state: { iteration, maxIterations, activeItems }, options: { parallel } }) {
      const distinct = (key: string) => new Set(activeItems.map((active) => active[key])).size;
      expect({
        inBudget: iteration >= 0 && iteration <= maxIterations,
        inSlots: activeItems.every(({ slot }) => slot < parallel),
        distinct: [distinct("itemId"), distinct("slot")],
      }).toEqual({ inBudget: true, inSlots: true, distinct: Array(2).fill(activeItems.length) });
    },
  });
});

it("limits, outages, lost logins, stops and crashes never charge an item or the budget", () => {
  forAnyHistory(
    4,
    { proceed: 30, trouble: 50, ...OUTSIDE },
    {
      atEnd(world) {
        const { iteration, completedItems } = world.rest().state;
        expect(iteration).toBe(completedItems.length);
        expect([...world.emitted("item_retried"), ...world.emitted("item_blocked")]).toEqual([]);
        for (const { attempt } of world.emitted("item_completed")) expect(attempt).toBe(1);
      },
    },
  );
});

it("no item is asked to land unless verify has passed since its tree last changed", () => {
  const passed = new WeakMap<object, boolean>();
  const CHANGES_TREE = ["prepare", "providerExecute", "stage", "enqueue", "land"];
  forAnyHistory(5, ANYTHING, {
    always(world) {
      if (world.options.verifyCommand === "") return;
      world.onFinish = ({ name, owner }, { kind }) => {
        if (name === "verify") passed.set(owner, kind === "ok");
        if (CHANGES_TREE.includes(name)) passed.set(owner, false);
      };
      const landing = world.pending().filter(({ name }) => name === "land");
      for (const { owner } of landing) expect(passed.get(owner)).toBe(true);
    },
  });
});

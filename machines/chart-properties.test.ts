import fc from "fast-check";
import { expect, it } from "vitest";
import { isLive } from "../schemas/state.ts";
import * as facts from "../tests/support/chart-facts.ts";
import { type Pending, World } from "../tests/support/chart-world.ts";
import { failure } from "./item/failure.ts";

const { AGENT, HOUR, limit, LOGGED_OUT, OUTAGE } = facts;
const failed = (kind) => ({ kind: "failed", failure: failure(kind, "It failed.") });

function errors({ now }: World) {
  const limits = [limit(now + HOUR), limit(now - HOUR), limit(), limit(now + 50 * HOUR, "7d")];
  return [...limits, OUTAGE, LOGGED_OUT].map((error) => ({ failure: error }));
}

/** What an effect can answer, as facts on top of its usual outcome. */
function mishaps(world: World, { name, input }: Pending): object[] {
  const usage = [{ window: "5h", utilization: 90 }];
  const endings = [
    ...Object.values(AGENT),
    { ...AGENT.done, usage },
    ...errors(world),
    { failure: facts.STRANGE },
  ];
  const runs = () => endings.map((ending) => world.agentRun(ending));
  const outcomes = {
    prepare: () => [
      { work: world.work(input.itemId, { claim: {} }) },
      { withdrawn: true },
      { refusal: "No such agent" },
    ],
    execute: runs,
    probe: runs,
    capture: () => [{ edited: false }, { failure: failure("work", "It left conflict markers.") }],
    inspect: () => [{ failure: failure("reworded", "It was reworded.") }],
    stack: () => [{ conflicts: ["shared.txt"] }, { conflicts: ["other.txt"] }],
    verify: () => [
      failed("verify"),
      failed("verify"),
      failed("hook"),
      failed("weakened_tests"),
      { commit: `${input.commit}+` },
      { kind: "obstructed", reason: "The message" },
    ],
    land: () => [
      failed("reworded"),
      { kind: "stale" },
      { kind: "obstructed", reason: "In the way" },
    ],
    verifyBase: () => [{ redBase: { itemId: input.itemId, message: "Already failing" } }],
    review: () => runs().map((run) => ({ run, findings: undefined })),
  };
  return outcomes[name]?.() ?? [];
}

const pick = <T>(list: T[], choice: number) => list[choice % list.length];

/** Anything that can happen to a loop. A move does nothing where it cannot happen. */
const MOVES = {
  proceed: (world, effect) => effect && world.finish(effect),
  mishap: (world, effect, n) => effect && world.finishWith(effect, pick(mishaps(world, effect), n)),
  error: (world, effect, n) =>
    ["execute", "probe"].includes(effect?.name)
      ? world.finish(effect, world.agentRun(pick(errors(world), n)))
      : effect && world.finish(effect),
  fail: (world, effect) => effect && effect.name !== "wait" && world.fail(effect),
  crash: (world) => world.restart(),
  cancel: (world, _, n) => world.send({ type: "CANCEL", now: n % 2 === 0 }),
  answer: (world, _, n) => world.answer(pick(world.items, n).id),
  resume: (world) => (isLive(world.state.status) ? world.send({ type: "RESUME" }) : world.resume()),
  rework(world, _, n) {
    const item = pick(world.items, n);
    const isActive = world.context.active.some(({ itemId }) => itemId === item.id);
    if (item.status === "done" && !isActive) item.status = "pending";
  },
  stray: (world, _, n) => world.send({ type: pick(["START", "RECONSIDER", "RESUME"], n) }),
} satisfies Record<string, (world: World, effect: Pending | undefined, n: number) => unknown>;

type Weights = Partial<Record<keyof typeof MOVES, number>>;

const OUTSIDE: Weights = { fail: 1, crash: 2, cancel: 1, answer: 2, resume: 4, stray: 2 };
const ANYTHING: Weights = { proceed: 30, mishap: 40, ...OUTSIDE };

const options = fc.record(
  {
    parallel: fc.integer({ min: 1, max: 3 }),
    eager: fc.boolean(),
    verifyJobs: fc.integer({ min: 1, max: 2 }),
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
  const moves = fc.array(move, { maxLength: 120, size: "max" });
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
  expect([world.context.active, world.itemActors, world.stages]).toEqual([[], [], []]);
  const done = world.items.filter(({ status }) => status === "done").map(({ id }) => id);
  const completed = world.emitted("item_completed").map(({ itemId }) => itemId);
  expect(completed).toHaveLength(done.length);
  expect(new Set(completed)).toEqual(new Set(done));
}

it("no event in any state throws or wedges the loop, and each landing is announced once", () => {
  forAnyHistory(1, ANYTHING, { atEnd: expectRest });
});

it("with no crash or stop to free it, a run ends, also if landed items are sent back", () => {
  forAnyHistory(
    6,
    { proceed: 60, mishap: 20, rework: 3 },
    { atEnd: (world) => expect([world.rest().context.active, world.stages]).toEqual([[], []]) },
  );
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
    always({ state: { iteration, maxIterations }, context: { active }, options: { parallel } }) {
      const slots = active.flatMap(({ slot }) => slot ?? []);
      expect({
        inBudget: iteration >= 0 && iteration <= maxIterations,
        inSlots: slots.every((slot) => slot < parallel),
        distinct: [new Set(active.map(({ itemId }) => itemId)).size, new Set(slots).size],
      }).toEqual({ inBudget: true, inSlots: true, distinct: [active.length, slots.length] });
    },
  });
});

it("limits, outages, lost logins, stops and crashes never charge an item or the budget", () => {
  forAnyHistory(
    4,
    { proceed: 30, error: 50, ...OUTSIDE },
    {
      atEnd(world) {
        const { iteration, completedItems } = world.rest().state;
        expect(iteration).toBe(completedItems.length);
        const blocked = world.emitted("item_blocked").filter(({ deferred }) => !deferred);
        expect([...world.emitted("item_retried"), ...blocked]).toEqual([]);
        for (const { attempt } of world.emitted("item_completed")) expect(attempt).toBe(1);
      },
    },
  );
});

it("one item lands at a time, after its dependencies, with a tree that passed on what has landed", () => {
  const landed = new WeakMap<World, Set<string>>();
  forAnyHistory(
    5,
    { ...ANYTHING, proceed: 150 },
    {
      always(world) {
        const commits = landed.get(world) ?? new Set(["base"]);
        landed.set(world, commits);
        world.onFinish = ({ name, input }, { kind }) => {
          if (name === "land" && kind === "landed") commits.add(input.passed.commit);
        };
        const landing = world.pending().filter(({ name }) => name === "land");
        expect(landing.length).toBeLessThanOrEqual(1);
        for (const { input } of landing) {
          const { dependsOn } = world.items.find(({ id }) => id === input.itemId);
          expect(dependsOn.filter((id) => world.statuses[id] !== "done")).toEqual([]);
          expect([input.passed.kind, commits.has(input.passed.onto)]).toEqual(["passed", true]);
        }
      },
    },
  );
});

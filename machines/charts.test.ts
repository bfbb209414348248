import { describe, expect, it } from "vitest";
import { AGENT, HOUR, limit, LOGGED_OUT, OUTAGE, START } from "../tests/support/chart-facts.ts";
import { visited, World } from "../tests/support/chart-world.ts";
import { item } from "../tests/support/project.ts";
import { failure } from "./item/failure.ts";
import { itemMachine } from "./item/item-machine.ts";
import { loopMachine } from "./loop/loop-machine.ts";

const TWO = [item("1"), item("2")];
const RED = { kind: "failed", failure: failure("verify", "Verify failed.", "1 test fails") };
const CONFLICT = { kind: "failed", failure: failure("conflict", "It conflicts.") };
const UNTOUCHED = { kind: "staged", edited: false };

const rules: (() => void)[] = [];

/** A test that also counts towards the states that have been reached. */
function rule(title: string, test: () => void) {
  rules.push(test);
  it(title, test);
}

function thrice(world: World, play: (world: World) => unknown) {
  for (let time = 0; time < 3; time++) play(world);
  return world;
}

const next = (world: World) => world.pending().find(({ input }) => input?.itemId).name;

describe("an item", () => {
  rule("is prepared, worked on, staged, queued, verified and landed, in that order", () => {
    const world = new World();
    world.reach("prepare");
    for (const name of ["prepare", "providerExecute", "stage", "enqueue", "verify", "land"]) {
      expect(next(world)).toBe(name);
      world.end(name);
    }
    expect(world.emitted("item_completed")).toMatchObject([{ attempt: 1, verified: true }]);
  });

  rule("lands unverified, and says so, when there is no verify command", () => {
    const world = new World({ verifyCommand: "" }).end("enqueue");
    expect(next(world)).toBe("land");
    expect(world.rest().emitted("item_completed")).toMatchObject([{ verified: false }]);
  });

  rule("is retried with the failure when verify contradicts the agent", () => {
    const world = new World().end("verify", RED);
    expect(world.reach("providerExecute").input.lastFailure).toEqual(RED.failure);
    expect(world.rest().emitted("item_completed")).toMatchObject([{ attempt: 2 }]);
  });

  rule("is blocked after its last retry, once verify is known to pass without it", () => {
    const world = thrice(new World(), (it) => it.end("verify", RED)).end("verifyBaseline");
    expect(world.rest().emitted("item_blocked")[0].reason).toMatch(/3 attempts[^]*1 test fails/);
    expect(world.state).toMatchObject({ status: "complete", iteration: 3, blockedItems: ["1"] });
  });

  rule("stays pending, and halts the run, when verify fails without it too", () => {
    const world = thrice(new World({}, TWO), (it) => it.end("verify", RED));
    world.end("verifyBaseline", { kind: "broken", error: "Already failing" }).rest();
    expect(world.state).toMatchObject({ status: "error", error: "Already failing" });
    expect(world.statuses).toEqual({ 1: "pending", 2: "pending" });
  });

  rule("is deferred when its agent never gives a signal", () => {
    const world = thrice(new World(), (it) => it.agentEnds(AGENT.silent)).rest();
    expect(world.state).toMatchObject({ deferredItems: ["1"], blockedItems: [] });
  });

  rule("is blocked when its agent times out every time", () => {
    const world = thrice(new World(), (it) => it.agentEnds(AGENT.timedOut)).rest();
    expect(world.state).toMatchObject({ deferredItems: [], blockedItems: ["1"] });
  });

  rule("has its edits parked before the backlog calls it blocked", () => {
    const world = new World().agentEnds(AGENT.blocked).end("stage");
    expect(next(world)).toBe("park");
    expect(next(world.end("park"))).toBe("release");
    expect(world.rest().emitted("item_blocked")).toMatchObject([{ reason: "No database" }]);
  });

  rule("is verified again when verify or a hook has changed its files", () => {
    const world = new World().end("verify", { kind: "changed" });
    expect(world.reach("verify").input.again).toBe(true);
    expect(next(world.end("land", { kind: "changed" }))).toBe("verify");
  });

  rule("is retried when a hook refuses its commit", () => {
    const refusal = { kind: "failed", failure: failure("hook", "Refused.") };
    const world = new World().end("land", refusal);
    expect(world.reach("providerExecute").input.lastFailure).toEqual(refusal.failure);
  });

  rule("is verified behind others at once, and waits for them before it lands", () => {
    const world = new World({ parallel: 2 }).end("enqueue", { kind: "stacked", ahead: 1 });
    expect(next(world)).toBe("verify");
    expect(next(world.end("verify"))).toBe("awaitTurn");
    expect(next(world.end("awaitTurn"))).toBe("land");
  });

  rule("is not charged for a failure on top of an item that then does not land", () => {
    const world = new World({ parallel: 2 }).end("enqueue", { kind: "stacked", ahead: 1 });
    world.end("verify", RED).end("awaitTurn", { kind: "stale" });
    expect(next(world)).toBe("enqueue");
    expect(world.rest().emitted("item_completed")).toMatchObject([{ attempt: 1 }]);
  });

  rule("spends an iteration on a conflict, and no retry", () => {
    const world = new World({ parallel: 2, maxRetries: 1 });
    thrice(world, (it) => it.end("enqueue", CONFLICT)).rest();
    expect(world.state).toMatchObject({ completedItems: ["1"], iteration: 4 });
  });

  rule("is deferred with its claim when the user's edits are in the way", () => {
    const world = new World().end("land", { kind: "obstructed", reason: "In the way" });
    expect(world.reach("park").input.verdict).toMatchObject({ kind: "deferred", keepsClaim: true });
  });

  rule("needs no agent when its parked work was already finished", () => {
    const world = new World().end("prepare", { kind: "prepared", claim: { summary: "Did it" } });
    expect(next(world)).toBe("stage");
    expect(world.rest().emitted("item_completed")).toMatchObject([{ summary: "Did it" }]);
  });

  rule("is charged for an agent's crash only if the agent had edited something", () => {
    const [busy, idle] = [new World(), new World()];
    expect(busy.agentEnds(AGENT.crashed).rest().state.iteration).toBe(2);
    expect(idle.agentEnds(AGENT.crashed).end("stage", UNTOUCHED).rest().state.iteration).toBe(1);
  });
});

describe("a run", () => {
  rule("completes when nothing is left, and takes the items one by one", () => {
    const world = new World({}, TWO).rest();
    expect(world.state).toMatchObject({ status: "complete", completedItems: ["1", "2"] });
    expect(world.events.at(-1)).toMatchObject({ type: "loop_completed", completedCount: 2 });
  });

  rule("starts an item the moment its own dependency has landed", () => {
    const world = new World({ parallel: 2 }, [...TWO, item("3", { dependsOn: ["2"] })]);
    world.end("land", undefined, "2").reach("prepare", "3");
    expect(world.state.activeItems.map(({ itemId }) => itemId)).toEqual(["1", "3"]);
  });

  rule("goes on past a question, and then waits for the answer", () => {
    const world = new World({}, TWO).agentEnds(AGENT.asks).rest();
    expect(world.state).toMatchObject({ status: "paused_human", completedItems: ["2"] });
    expect(world.answer("1").state).toMatchObject({ status: "paused", lastSignal: "clean" });
    expect(world.resume().rest().statuses).toEqual({ 1: "done", 2: "done" });
  });

  rule("stops at the first question under --pause-on-needs-human", () => {
    const world = new World({ pauseOnNeedsHuman: true }, TWO).agentEnds(AGENT.asks).rest();
    expect(world.events.at(-1)).toMatchObject({ type: "loop_paused", itemId: "1" });
    expect(world.statuses).toEqual({ 1: "blocked", 2: "pending" });
  });

  rule("stops when its iterations are spent, and gets new ones on RESUME", () => {
    const world = new World({ maxIterations: 1 }, TWO).rest();
    expect(world.state).toMatchObject({ status: "limit_reached", completedItems: ["1"] });
    expect(world.resume().rest().state).toMatchObject({ status: "complete", iteration: 1 });
  });

  rule("stops when its money is spent", () => {
    const world = new World({ maxCost: 1 }, TWO).rest();
    expect(world.events.at(-1).reason).toBe("Max cost reached ($1.00 of $1)");
  });

  rule("sleeps to the reset of a 5-hour limit, with the item's edits parked", () => {
    const world = new World().agentEnds({ failure: limit(START + HOUR) }).end("park");
    expect(world.reach("sleep").input.until).toBe(START + HOUR);
    expect(world.state).toMatchObject({ status: "sleeping_limit", iteration: 0, activeItems: [] });
    expect(world.rest().state).toMatchObject({ status: "complete", iteration: 1 });
  });

  rule("is woken from a sleep by RESUME, and stopped in one by CANCEL", () => {
    const world = new World().agentEnds({ failure: limit(START + HOUR) });
    world.reach("sleep");
    world
      .send({ type: "RESUME" })
      .agentEnds({ failure: limit(START + HOUR) })
      .reach("sleep");
    expect(world.send({ type: "CANCEL", now: false }).rest().state.status).toBe("paused");
    expect(world.now).toBeLessThan(START + HOUR);
  });

  rule("halts on a weekly limit, and on any limit under --no-sleep", () => {
    const weekly = new World().agentEnds({ failure: limit(START + 50 * HOUR, "7d") });
    const awake = new World({ sleepOnLimit: false }).agentEnds({ failure: limit(START + HOUR) });
    expect(weekly.rest().state.status).toBe("weekly_limit");
    expect(awake.rest().state.status).toBe("paused_usage_limit");
  });

  rule("lets a healthy attempt land while a limit holds back new ones", () => {
    const world = new World({ parallel: 2 }, [...TWO, item("3")]);
    world.agentEnds({ failure: limit(START + HOUR) }, "1").reach("sleep");
    expect(world.statuses).toEqual({ 1: "pending", 2: "done", 3: "pending" });
  });

  rule("uses the fallback agent, without the model, for as long as a limit lasts", () => {
    const world = new World({ fallbackAgent: "spare", model: "opus" });
    const { input } = world.agentEnds({ failure: limit(START + HOUR) }).reach("providerExecute");
    expect([input.provider, input.model]).toEqual(["spare", undefined]);
  });

  rule("backs off from an outage, and trips the breaker at the third in a row", () => {
    const world = new World().agentEnds({ failure: OUTAGE }).end("release").end("select");
    expect(world.path).toBe("running.backing_off");
    world.agentEnds({ failure: OUTAGE }).agentEnds({ failure: OUTAGE }).rest();
    expect(world.state.error).toMatch(/^Circuit breaker: .*Overloaded/);
    expect([world.state.iteration, world.statuses]).toEqual([0, { 1: "pending" }]);
  });

  rule("halts at once, and says what to do, when the login has expired", () => {
    const world = new World({}, TWO).agentEnds({ failure: LOGGED_OUT }).rest();
    expect(world.state).toMatchObject({ status: "error", error: "main: Logged out\nLog in." });
    expect(world.statuses).toEqual({ 1: "pending", 2: "pending" });
  });

  rule("halts when an effect fails, and does not pick the item again", () => {
    const world = new World();
    world.fail(world.reach("prepare")).rest();
    expect(world.state).toMatchObject({ status: "error", error: "No space left on device" });
    expect(world.emitted("item_selected")).toHaveLength(1);
  });

  rule("lets the running item finish on CANCEL, and parks it on CANCEL now", () => {
    for (const now of [false, true]) {
      const world = new World({}, TWO).end("prepare").send({ type: "CANCEL", now }).rest();
      expect(world.statuses).toEqual({ 1: now ? "pending" : "done", 2: "pending" });
      expect(world.state.status).toBe("paused");
    }
  });

  rule("reviews what it has completed, once", () => {
    const world = new World({ review: "fix" }, TWO);
    expect(world.reach("review").input).toMatchObject({ itemIds: ["1", "2"], since: "base" });
    world.items.push(item("3"));
    expect(world.rest().state.completedItems).toEqual(["1", "2", "3"]);
    expect(world.emitted("review_started")).toHaveLength(1);
  });

  rule("keeps the review pending when a limit strikes during it", () => {
    const world = new World({ review: "fix", sleepOnLimit: false });
    const run = world.agentRun({ failure: limit(START + HOUR) });
    world.end("review", { kind: "reviewed", run }).rest();
    expect(world.state).toMatchObject({ status: "paused_usage_limit", reviewPending: true });
  });
});

describe("after a crash", () => {
  rule("an item asks git what happened before anything else is done", () => {
    const world = new World().end("prepare").restart();
    expect(world.pending().map(({ name }) => name)).toEqual(["recover"]);
    expect(world.rest().state).toMatchObject({ completedItems: ["1"], iteration: 1 });
  });

  rule("an item whose commit exists is done, and gets no second agent", () => {
    const world = new World().end("verify");
    world.items[0].status = "done";
    expect(world.restart().rest().emitted("item_completed")).toHaveLength(1);
    expect(world.emitted("item_selected")).toHaveLength(1);
  });

  rule("an item has the retries that it had left, and no more", () => {
    const world = new World().end("verify", RED).end("verify", RED).restart();
    expect(world.end("verify", RED).rest().state.blockedItems).toEqual(["1"]);
  });

  rule("a sleep keeps its wake time", () => {
    const world = new World().agentEnds({ failure: limit(START + HOUR) });
    world.reach("sleep");
    expect(world.restart().reach("sleep").input.until).toBe(START + HOUR);
  });

  rule("the error that the last runner was halting on does not halt the next", () => {
    const world = new World();
    world.fail(world.reach("stage")).restart().rest();
    expect(world.state).toMatchObject({ status: "complete", completedItems: ["1"] });
  });
});

it("these rules reach every state of both charts", () => {
  const leavesOf = (state): string[] =>
    state.type === "compound" ? Object.values(state.states).flatMap(leavesOf) : [state.id];
  for (const test of rules) test();
  const states = [loopMachine.root, itemMachine.root].flatMap(leavesOf);
  expect(states.filter((state) => !visited.has(state))).toEqual([]);
});

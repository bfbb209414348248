import { describe, expect, it } from "vitest";
import {
  AGENT,
  HOUR,
  limit,
  LOGGED_OUT,
  OUTAGE,
  START,
  STRANGE,
} from "../tests/support/chart-facts.ts";
import { visited, World } from "../tests/support/chart-world.ts";
import { item } from "../tests/support/project.ts";
import { failure } from "./item/failure.ts";
import { itemMachine } from "./item/item-machine.ts";
import { queueMachine } from "./queue/queue-machine.ts";
import { loopMachine } from "./loop/loop-machine.ts";

const TWO = [item("1"), item("2")];
const RED = { kind: "failed", failure: failure("verify", "Verify failed.", "1 test fails") };
const CONFLICT = { conflicts: ["shared.txt"] };
const cost = (costUsd: number) => ({ inputTokens: 1, outputTokens: 1, costUsd });
const RED_BASE = { redBase: { itemId: "1", message: "Already failing" } };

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
  rule(
    "is prepared, worked on, captured, inspected, stacked, verified and landed, in that order",
    () => {
      const world = new World();
      world.reach("prepare");
      for (const name of ["prepare", "execute", "capture", "inspect", "stack", "verify", "land"]) {
        expect(next(world)).toBe(name);
        world.end(name);
      }
      expect(world.emitted("item_completed")).toMatchObject([{ attempt: 1, verified: true }]);
    },
  );

  rule("lands unverified, and says so, when there is no verify command", () => {
    const world = new World({ verifyCommand: "" });
    expect(world.rest().emitted("item_completed")).toMatchObject([{ verified: false }]);
  });

  rule("is retried with the failure when verify contradicts the agent", () => {
    const world = new World().end("verify", RED);
    expect(world.reach("execute").input.lastFailure).toEqual(RED.failure);
    expect(world.rest().emitted("item_completed")).toMatchObject([{ attempt: 2 }]);
  });

  rule("is blocked after its last retry, once verify is known to pass without it", () => {
    const world = thrice(new World(), (it) => it.end("verify", RED));
    expect(world.reach("verifyBase").input.isLastAttempt).toBe(true);
    expect(world.rest().emitted("item_blocked")[0].reason).toMatch(/3 attempts[^]*1 test fails/);
    expect(world.state).toMatchObject({ status: "complete", iteration: 3, blockedItems: ["1"] });
  });

  rule("stays pending, and halts the run, when verify fails without it too", () => {
    const world = new World({}, TWO).end("verify", RED).end("verifyBase", RED_BASE);
    world.end("verify", RED).end("verify", RED).rest();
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

  rule("has its edits captured before the backlog calls it blocked", () => {
    const world = new World().agentEnds(AGENT.blocked);
    expect([next(world), next(world.end("capture"))]).toEqual(["capture", "park"]);
    expect(world.rest().emitted("item_blocked")).toMatchObject([{ reason: "No database" }]);
  });

  rule("is retried when a hook refuses its commit", () => {
    const refusal = { kind: "failed", failure: failure("hook", "Refused.") };
    const world = new World().end("verify", refusal);
    expect(world.reach("execute").input.lastFailure).toEqual(refusal.failure);
  });

  rule("fails once for weakened tests, and asks if its agent stands by them", () => {
    const weakened = { files: ["a.test.js"], facts: "It deletes a.test.js." };
    const needsIt = { kind: "failed", failure: failure("weakened_tests", "It deletes a.test.js.") };
    const world = new World();
    for (const _ of [1, 2]) world.endWith("inspect", { weakened }).end("verify", needsIt);
    expect(world.reach("park").input.outcome).toMatchObject({
      kind: "needs_human",
      askedAbout: weakened.files,
    });
  });

  rule(
    "continues its conversation, except on its last attempt, which gets the stronger model",
    () => {
      const world = new World({ model: "small", escalateModel: "large" });
      const attempts = [1, 2, 3].map(() => {
        const { conversation, model } = world.reach("execute").input;
        world.end("verify", RED);
        return [conversation !== undefined, model];
      });
      expect(attempts).toEqual([
        [false, "small"],
        [true, "small"],
        [false, "large"],
      ]);
    },
  );

  rule(
    "continues after a limit, but not with a full context, another agent or the option off",
    () => {
      const continues = (options, error) =>
        new World(options).agentEnds({ failure: error }).reach("execute").input.conversation !==
        undefined;
      const full = { kind: "bad_request", cause: "prompt", message: "Too long" };
      const limited = limit(START + HOUR);
      expect([
        continues({}, limited),
        continues({}, full),
        continues({ fallbackAgent: "spare" }, limited),
        continues({ continueConversations: false }, limited),
      ]).toEqual([true, false, false, false]);
    },
  );

  rule(
    "is not charged for a conversation that is gone, or for reaching its share of the money",
    () => {
      const world = new World({ maxRetries: 1 });
      for (const cause of ["conversation", "budget"])
        world.agentEnds({ failure: { kind: "bad_request", cause, message: "" } });
      expect(world.rest().state).toMatchObject({ completedItems: ["1"], iteration: 1 });
    },
  );

  rule("is charged for errors of any wording that follow it while the account works", () => {
    const world = new World({}, TWO);
    for (const _ of [1, 2, 3, 4]) world.agentEnds({ failure: STRANGE }, "1");
    expect(world.rest().state).toMatchObject({
      status: "complete",
      blockedItems: ["1"],
      completedItems: ["2"],
    });
  });

  rule("is deferred, and not charged, when only it meets an outage time after time", () => {
    const world = new World({}, TWO);
    for (const _ of [1, 2, 3, 4, 5, 6]) world.agentEnds({ failure: OUTAGE }, "1");
    expect(world.rest().state).toMatchObject({
      deferredItems: ["1"],
      completedItems: ["2"],
      iteration: 1,
    });
  });

  rule("is not blamed for an outage that ends during the probe", () => {
    const world = new World();
    for (const _ of [1, 2, 3, 4, 5]) world.agentEnds({ failure: OUTAGE });
    expect(world.rest().state).toMatchObject({ completedItems: ["1"], iteration: 1 });
  });

  rule("spends an iteration on a conflict, and no retry", () => {
    const world = new World({ parallel: 2, maxRetries: 1 });
    thrice(world, (it) => it.endWith("stack", CONFLICT)).rest();
    expect(world.state).toMatchObject({ completedItems: ["1"], iteration: 4 });
  });

  rule("is deferred with its claim when the user's edits are in the way", () => {
    const world = new World().end("land", { kind: "obstructed", reason: "In the way" });
    expect(world.reach("park").input.outcome).toMatchObject({ kind: "deferred", keepsClaim: true });
  });

  rule("needs no agent when its parked work was already finished", () => {
    const world = new World();
    world.endWith("prepare", { work: world.work("1", { claim: { summary: "Did it" } }) });
    expect(next(world)).toBe("inspect");
    expect(world.rest().emitted("item_completed")).toMatchObject([{ summary: "Did it" }]);
  });

  rule("is charged for an agent's crash only if the agent had edited something", () => {
    const [busy, idle] = [new World(), new World()];
    expect(busy.agentEnds(AGENT.crashed).rest().state.iteration).toBe(2);
    expect(
      idle.agentEnds(AGENT.crashed).endWith("capture", { edited: false }).rest().state.iteration,
    ).toBe(1);
  });
});

describe("the merge queue", () => {
  /** Each item is being verified, on top of those before it. */
  function verifying(ids: string[], options = {}) {
    const world = new World(
      { parallel: ids.length, ...options },
      ids.map((id) => item(id)),
    );
    for (const id of ids) world.reach("verify", id);
    return world;
  }

  rule("verifies an item behind others at once, and lands it after them", () => {
    const world = verifying(["1", "2"]).end("verify", undefined, "2");
    expect(world.stages).toEqual(["1 verifying", "2 passed"]);
    expect(world.rest().state.completedItems).toEqual(["1", "2"]);
  });

  rule("starts another verify when the machine has room, or as verifyJobs says", () => {
    const stagesWith = (options) => {
      const world = new World({ parallel: 3, ...options }, [...TWO, item("3")]);
      for (const id of ["1", "2", "3"]) {
        const effectOf = () =>
          world.pending().find(({ name, input }) => input?.itemId === id && name !== "verify");
        world.reach("prepare", id);
        while (effectOf()) world.finish(effectOf());
      }
      return world.stages;
    };
    expect(stagesWith({})).toEqual(["1 verifying", "2 stacked", "3 stacked"]);
    expect(stagesWith({ verifyJobs: 2 })).toEqual(["1 verifying", "2 verifying", "3 stacked"]);
  });

  rule("does not charge a failure on top of an item that then does not land", () => {
    const world = verifying(["1", "2"], { maxRetries: 1 }).end("verify", RED, "2");
    world.end("verify", RED, "1").end("verify", RED, "1").rest();
    expect(world.state).toMatchObject({ blockedItems: ["1"], completedItems: ["2"] });
  });

  rule("runs a failure again alone, and takes turns if it then passes", () => {
    const world = verifying(["1", "2", "3"])
      .end("verify", RED, "2")
      .end("verify", RED, "3")
      .end("verify", undefined, "1");
    expect(world.reach("verify", "2").input.alone).toBe(true);
    expect(world.end("verify", undefined, "2").reach("verify", "3").input.alone).toBe(true);
    expect([world.rest().state.iteration, world.emitted("item_retried")]).toEqual([3, []]);
  });

  rule("believes a failure once two verifies have passed side by side", () => {
    const world = verifying(["1", "2", "3"])
      .end("verify", undefined, "1")
      .end("verify", undefined, "2");
    expect(world.end("verify", RED, "3").stages.at(-1)).toBe("3 failed");
  });

  rule(
    "stacks again what was built on a tree that verify has changed, or on a branch that has moved",
    () => {
      const world = verifying(["1", "2"]).endWith("verify", { commit: "formatted" }, "1");
      expect(world.reach("stack", "2").input.after).toBe("formatted");
      expect(world.end("stack").end("land", { kind: "stale" }, "1").stages).toEqual([
        "1 unstacked",
        "2 unstacked",
      ]);
    },
  );

  rule("lets one item try to mend a red base, and charges no other", () => {
    const world = new World({ parallel: 3, verifyJobs: 1 }, [...TWO, item("3"), item("4")]);
    world.end("verify", RED, "1").end("verifyBase", RED_BASE);
    for (const id of ["2", "3", "1", "1"]) world.end("verify", RED, id);
    expect(world.rest().state).toMatchObject({ error: "Already failing", blockedItems: [] });
    expect(world.emitted("item_selected").map(({ itemId }) => itemId)).toEqual([
      "1",
      "2",
      "3",
      "1",
      "1",
    ]);
  });

  rule("goes on when that item does mend it, and halts when it gives up", () => {
    const afterRed = () => new World({}, TWO).end("verify", RED).end("verifyBase", RED_BASE);
    expect(afterRed().rest().state.completedItems).toEqual(["1", "2"]);
    expect(afterRed().agentEnds(AGENT.blocked).rest().state.error).toBe("Already failing");
  });

  rule("halts the run when it cannot stack", () => {
    const world = new World();
    expect(world.fail(world.reach("stack")).rest().state).toMatchObject({
      status: "error",
      activeItems: [],
    });
  });
});

describe("an eager run", () => {
  const CHAIN = [item("1"), item("2", { dependsOn: ["1"] })];

  /** The first item is being verified, and the second has been queued behind it. */
  function bothQueued(options = {}) {
    const world = new World({ eager: true, verifyJobs: 1, ...options }, CHAIN);
    const { commit } = world.reach("verify", "1").input;
    expect(world.reach("prepare", "2").input).toMatchObject({
      slot: 0,
      onto: commit,
      buildsOn: ["1"],
    });
    return world.end("stack", undefined, "2");
  }

  rule(
    "carries a dependent onto its dependency's fix without another agent, and lands it second",
    () => {
      const world = bothQueued().end("verify", RED, "1").end("verifyBase");
      expect(world.stages).toEqual(["2 held"]);
      expect(world.rest().state.completedItems).toEqual(["1", "2"]);
      expect(world.emitted("item_selected").map(({ itemId }) => itemId)).toEqual(["1", "2", "1"]);
    },
  );

  rule("parks a dependent, uncharged and with its claim, when its dependency is blocked", () => {
    const world = bothQueued({ maxRetries: 1 }).end("verify", RED, "1").end("park", undefined, "1");
    expect(world.reach("park", "2").input.outcome).toMatchObject({
      kind: "requeued",
      keepsClaim: true,
    });
    expect([world.rest().statuses, world.state.iteration]).toEqual([
      { 1: "blocked", 2: "pending" },
      1,
    ]);
  });

  rule("treats an item that has started on queued work as a dependent of it", () => {
    const world = new World({ eager: true, verifyJobs: 1 }, TWO);
    world.reach("verify", "1");
    world.end("stack", undefined, "2").end("verify", RED, "1").end("verifyBase");
    expect(world.stages).toEqual(["2 held"]);
    expect(world.rest().state.completedItems).toEqual(["1", "2"]);
  });
});

describe("a run never waits for ever", () => {
  rule("when a retry's dependency has been taken back", () => {
    const world = new World({}, [item("1", { status: "done" }), item("2", { dependsOn: ["1"] })]);
    world.reach("execute", "2");
    world.items[0].status = "pending";
    expect(world.agentEnds(AGENT.silent).rest().state.completedItems).toEqual(["1", "2"]);
  });

  rule("when each of two items conflicts in the file that the other resolves", () => {
    const world = new World({ parallel: 2 }, TWO);
    for (const [id, file] of ["1f", "2g", "1g", "2f"])
      world.endWith("stack", { conflicts: [file] }, id);
    expect(world.rest().statuses).toEqual({ 1: "done", 2: "done" });
  });

  for (const [how, finish] of Object.entries({
    "needs no agent": (world) =>
      world.endWith("prepare", { work: world.work("2", { claim: {} }) }, "2"),
    "has spent little": (world) => world.agentEnds({ ...AGENT.done, spend: cost(0.1) }, "2"),
  })) {
    rule(`when a retry needs the share of the budget of a held item that ${how}`, () => {
      const world = new World({ parallel: 2, maxCost: 10 }, TWO);
      world.agentEnds({ ...AGENT.done, spend: cost(5) }, "1").endWith("stack", CONFLICT, "1");
      world.end("select");
      finish(world).endWith("stack", CONFLICT, "2");
      expect(world.rest().statuses).toEqual({ 1: "done", 2: "done" });
    });
  }
});

describe("a run", () => {
  rule("completes when nothing is left, and takes the items one by one", () => {
    const world = new World({}, TWO).rest();
    expect(world.state).toMatchObject({ status: "complete", completedItems: ["1", "2"] });
    expect(world.events.at(-1)).toMatchObject({ type: "loop_completed", completedCount: 2 });
  });

  rule("wakes for a new item whose agent is not limited", () => {
    const world = new World().agentEnds({ failure: limit(START + HOUR) });
    world.reach("sleep");
    world.items.push(item("2", { provider: "other" }));
    expect(world.send({ type: "RECONSIDER", providers: ["main"] }).path).toBe("sleeping_limit");
    world.send({ type: "RECONSIDER", providers: ["main", "other"] }).end("land", undefined, "2");
    expect(world.now).toBeLessThan(START + HOUR);
  });

  rule("counts an item once, although it was reworked", () => {
    const world = new World({}, TWO).end("land", undefined, "1");
    world.items[0].status = "pending";
    expect(world.rest().state.completedItems).toEqual(["1", "2"]);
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

  rule("is woken by a RESUME that comes just after news", () => {
    const world = new World().agentEnds({ failure: limit(START + HOUR) });
    world.reach("sleep");
    world.send({ type: "RECONSIDER" }).send({ type: "RESUME" });
    expect(world.rest().state.status).toBe("complete");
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
    const { input } = world.agentEnds({ failure: limit(START + HOUR) }).reach("execute");
    expect([input.provider, input.model]).toEqual(["spare", undefined]);
  });

  /** Every start of the agent fails, until the run has ended. */
  function failing(error) {
    const world = new World();
    while (world.state.status !== "error") {
      const [effect] = world.pending();
      world.finish(
        effect,
        ["execute", "probe"].includes(effect.name) ? world.agentRun({ failure: error }) : undefined,
      );
    }
    expect([world.state.iteration, world.statuses]).toEqual([0, { 1: "pending" }]);
    return world;
  }

  rule("waits out an outage for six hours, and announces its beginning once", () => {
    const world = failing(OUTAGE);
    expect(Math.round((world.now - START) / HOUR)).toBe(6);
    expect(world.state.error).toMatch(/^Circuit breaker: .*Overloaded/);
    expect(world.emitted("backoff_start").filter(({ outageBegins }) => outageBegins)).toHaveLength(
      1,
    );
  });

  rule("halts within a minute on a wrong set-up", () => {
    for (const error of [STRANGE, { ...OUTAGE, unreachable: true }]) {
      expect(failing(error).now - START).toBeLessThan(60_000);
    }
  });

  rule("shares the money that is left among the attempts that start", () => {
    const world = new World({ parallel: 2, maxCost: 9 }, [...TWO, item("3")]);
    expect(["1", "2"].map((id) => world.reach("prepare", id).input.maxCost)).toEqual([4.5, 4.5]);
    expect(world.end("land", undefined, "1").reach("prepare", "3").input.maxCost).toBe(3.5);
  });

  rule("stops at --max-tokens and at --until, without sleeping past it", () => {
    const until = new Date(START + 500).toISOString();
    const worlds = [
      new World({ maxTokens: 15 }, TWO),
      new World({ until }, TWO),
      new World({ until }, TWO).agentEnds({ failure: limit(START + HOUR) }),
    ];
    expect(worlds.map((world) => [world.rest().state.status, world.statuses[2]])).toEqual(
      Array(3).fill(["limit_reached", "pending"]),
    );
    expect(worlds[2].now).toBeLessThan(START + HOUR);
    expect(worlds[0].events.slice(-2)).toMatchObject([
      { type: "loop_completed", limited: true },
      { type: "loop_limited" },
    ]);
  });

  rule("runs only the chosen items and what they depend on", () => {
    const world = new World({ items: ["3"] }, [...TWO, item("3", { dependsOn: ["2"] })]);
    expect(world.rest().state).toMatchObject({ status: "complete", completedItems: ["2", "3"] });
  });

  rule("gets iterations for the items that are added while it runs", () => {
    const world = new World({ budgetGrows: true }).end("prepare");
    world.items.push(...Array.from({ length: 29 }, (_, index) => item(`new-${index}`)));
    expect(world.rest().state).toMatchObject({ status: "complete", maxIterations: 50 });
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
    world.end("review", { run }).rest();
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
    world.fail(world.reach("capture")).restart().rest();
    expect(world.state).toMatchObject({ status: "complete", completedItems: ["1"] });
  });
});

it("these rules reach every state of the three charts", () => {
  const leavesOf = (state): string[] =>
    state.type === "compound" ? Object.values(state.states).flatMap(leavesOf) : [state.id];
  for (const test of rules) test();
  const states = [loopMachine.root, itemMachine.root, queueMachine.root].flatMap(leavesOf);
  expect(states.filter((state) => !visited.has(state))).toEqual([]);
});

import { withEvent, withOutput, withParams } from "../effect.ts";
import { QUEUE } from "../queue/messages.ts";
import { findingsOf, itemsToReview, type LoopContext, initialContext } from "./loop-context.ts";
import { loopSetup } from "./loop-setup.ts";

const end = "announce the end";
const halt = { target: "#loop.stopping", actions: withEvent("halt on the error") } as const;
const endOfHold = ({ context }: { context: LoopContext }) => ({
  until: context.dispatch?.hold?.until,
});
const wakeUp = withParams("lift the holds", { now: Number.MAX_SAFE_INTEGER });
const itemEnded = [
  withOutput("let the item go"),
  withOutput("park what builds on it"),
  withOutput("list the outcome"),
  "reconsider",
] as const;

const restore = {
  guard: "after a crash",
  target: "#loop.starting",
  reenter: true,
  actions: [withEvent("continue the run"), "interrupt the items"],
} as const;
const cancelAtOnce = {
  guard: "at once",
  target: "#loop.stopping",
  actions: ["cancel", "interrupt the items"],
} as const;
/** What every live state accepts. */
const whileLive = {
  RESUME: restore,
  CANCEL: [cancelAtOnce, { target: "#loop.stopping", actions: "cancel" }],
} as const;

/** A resting state is not final, because a final state would ignore RESUME. */
const resting = {
  on: {
    RESUME: {
      guard: "from a new runner",
      target: "starting",
      actions: withEvent("begin a new run"),
    },
  },
} as const;

/** A run. Its top-level states are the statuses of `state.json`, and `stopping`. */
export const loopMachine = loopSetup.createMachine({
  id: "loop",
  context: ({ input }) => initialContext(input),
  invoke: { id: QUEUE, systemId: QUEUE, src: "queue", input: ({ context }) => context.options },
  initial: "idle",
  on: {
    ANSWER: { actions: [withEvent("take the answer"), "reconsider"] },
    AGENT_EXITED: [
      // What the agent has not spent of its share may pay for that retry.
      { guard: "a retry waits", actions: [withEvent("add the spend"), "reconsider"] },
      { actions: withEvent("add the spend") },
    ],
    PROVIDER_WORKED: { actions: withEvent("end the provider's streaks") },
    PROVIDER_FAILED: [
      { guard: withEvent("account cannot work"), actions: withEvent("halt for the account") },
      { guard: withEvent("model is rejected"), actions: withEvent("halt for the model") },
      { guard: withEvent("outage has lasted too long"), actions: withEvent("trip the breaker") },
      { guard: withEvent("breaker trips"), actions: withEvent("trip the breaker") },
      { actions: withEvent("hold the provider") },
    ],
    ATTEMPT_WANTED: { actions: [withEvent("let it wait for a retry"), "reconsider"] },
    QUEUE_CHANGED: { actions: [withEvent("follow the queue"), "reconsider"] },
    QUEUE_FAILED: { actions: [withEvent("halt on the error"), "interrupt the items"] },
    "xstate.done.actor.item.*": [
      {
        guard: withOutput("item halts the run"),
        actions: [...itemEnded, withOutput("halt as the item says")],
      },
      {
        guard: withOutput("pauses on a question"),
        actions: [...itemEnded, withOutput("pause for the question")],
      },
      { actions: itemEnded },
    ],
  },
  states: {
    idle: { on: { START: "starting", ...resting.on } },

    starting: {
      entry: "empty the queue",
      on: whileLive,
      always: { guard: "has to stop", target: "stopping" },
      initial: "recovering",
      states: {
        recovering: { always: { guard: "no item is active", target: "opening" } },
        opening: {
          invoke: {
            id: "open",
            src: "open",
            onDone: { target: "#loop.running", actions: withOutput("record the opening") },
            onError: halt,
          },
        },
      },
    },

    running: {
      on: {
        ...whileLive,
        RECONSIDER: ".checking_usage",
        // News may have taken a waiting loop out of its wait for a moment.
        RESUME: [restore, { target: ".checking_usage", actions: wakeUp }],
      },
      always: { guard: "has to stop", target: "stopping" },
      initial: "checking_usage",
      states: {
        checking_usage: {
          invoke: {
            id: "usageCheck",
            src: "usageCheck",
            input: ({ context }) => ({ streamed: context.usage }),
            onDone: { target: "dispatching", actions: withOutput("hold what is used up") },
            onError: halt,
          },
        },
        dispatching: {
          invoke: {
            id: "select",
            src: "select",
            input: ({ context }) => dispatchRequest(context),
            onDone: {
              target: "deciding",
              actions: [
                withOutput("lift the holds"),
                withOutput("start the attempts"),
                withOutput("refuse the retries"),
                withOutput("record the dispatch"),
              ],
            },
            onError: halt,
          },
        },
        deciding: {
          always: [
            { guard: "items are active", target: "working" },
            { guard: "base stays red", target: "#loop.stopping", actions: "halt for the base" },
            { guard: "budget is spent", target: "#loop.stopping", actions: "stop for the budget" },
            { guard: "review is due", target: "#loop.reviewing" },
            { guard: "nothing can run", target: "#loop.stopping", actions: "finish" },
            { guard: "provider is failing", target: "backing_off" },
            {
              guard: "limit lasts for days",
              target: "#loop.stopping",
              actions: withParams("stop for the limit", "weekly_limit"),
            },
            {
              guard: "may not sleep",
              target: "#loop.stopping",
              actions: withParams("stop for the limit", "paused_usage_limit"),
            },
            { target: "#loop.sleeping_limit" },
          ],
        },
        working: {
          invoke: { id: "holdEnds", src: "wait", input: endOfHold, onDone: "checking_usage" },
        },
        backing_off: {
          invoke: { id: "backOff", src: "wait", input: endOfHold, onDone: "checking_usage" },
        },
      },
    },

    sleeping_limit: {
      entry: "announce the sleep",
      exit: "announce the waking",
      on: {
        ...whileLive,
        RECONSIDER: { guard: withEvent("an item's agent is free"), target: "running" },
        RESUME: [restore, { target: "running", actions: wakeUp }],
      },
      invoke: { id: "sleep", src: "sleep", input: endOfHold, onDone: "running", onError: halt },
    },

    reviewing: {
      entry: "begin the review",
      on: { ...whileLive, CANCEL: [cancelAtOnce, { actions: "cancel" }] },
      initial: "reading",
      states: {
        reading: {
          invoke: {
            id: "review",
            src: "review",
            input: ({ context }) => reviewRequest(context),
            onDone: { target: "judging", actions: withOutput("record the reviewer's result") },
            onError: halt,
          },
        },
        judging: {
          always: [
            { guard: "review has findings", target: "adding_items" },
            { guard: "reviewer never got to work", target: "#loop.running" },
            {
              guard: "review has attempts left",
              target: "#loop.running",
              actions: "count the failed review",
            },
            {
              guard: "run is only a review",
              target: "#loop.stopping",
              actions: ["give up the review", "halt for the review"],
            },
            { target: "#loop.running", actions: "give up the review" },
          ],
        },
        adding_items: {
          invoke: {
            id: "addFindings",
            src: "addFindings",
            input: ({ context }) => ({
              findings: context.review.reviewed?.findings ?? { summary: "", items: [] },
              batch: context.startedAt,
            }),
            onDone: { target: "#loop.running", actions: withOutput("finish the review") },
            onError: halt,
          },
        },
      },
    },

    stopping: {
      on: {
        RESUME: restore,
        CANCEL: [
          { guard: "at once", actions: ["cancel", "interrupt the items"] },
          { actions: "cancel" },
        ],
      },
      initial: "draining",
      states: {
        draining: {
          entry: "refuse the retries",
          on: { RECONSIDER: { actions: "refuse the retries" } },
          always: { guard: "no item is active", target: "closing" },
        },
        closing: {
          invoke: {
            id: "close",
            src: "close",
            onDone: [
              { guard: "failed", target: "#loop.error", actions: end },
              { guard: "out of budget", target: "#loop.limit_reached", actions: end },
              { guard: "weekly limit", target: "#loop.weekly_limit", actions: end },
              { guard: "usage limit", target: "#loop.paused_usage_limit", actions: end },
              { guard: withOutput("awaits a human"), target: "#loop.paused_human", actions: end },
              { guard: "finished", target: "#loop.complete", actions: end },
              { target: "#loop.paused", actions: end },
            ],
            onError: { target: "#loop.error", actions: [withEvent("halt on the error"), end] },
          },
        },
      },
    },

    complete: resting,
    paused: resting,
    paused_human: {
      on: {
        ...resting.on,
        ANSWER: {
          guard: "no question left",
          target: "paused",
          actions: withEvent("take the answer"),
        },
      },
    },
    paused_usage_limit: resting,
    weekly_limit: resting,
    limit_reached: resting,
    error: resting,
  },
});

function dispatchRequest(context: LoopContext) {
  const { options, active, histories, holds, queue, iteration, spend, completedItems } = context;
  return {
    ...{ options, active, histories, holds, queue, iteration, spend, completedItems },
    takesItems: options.review !== "alone" && !(options.review === "only" && findingsOf(context)),
    wantsReview: context.review.result === undefined && itemsToReview(context).length > 0,
  };
}

function reviewRequest(context: LoopContext) {
  const { provider, maxCost } = context.options;
  return {
    ...(context.dispatch?.reviewer ?? { provider }),
    itemIds: itemsToReview(context),
    since: context.baseCommitHash,
    maxCost: maxCost && maxCost - (context.spend.costUsd ?? 0),
    batch: context.startedAt,
  };
}

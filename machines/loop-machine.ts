import { dispatchRequest, itemsToReview, type LoopContext, startRun } from "./loop-context.ts";
import { loopSetup } from "./loop-setup.ts";

const note = "take note";
const end = "announce the end";
const freeSlot = ["free the slot", note] as const;
const halt = { target: "#loop.stopping", actions: note } as const;
const endOfHold = ({ context }: { context: LoopContext }) => ({ until: context.waitingFor?.until });

const restore = {
  guard: "after a crash",
  target: "#loop.starting",
  reenter: true,
  actions: [note, "interrupt the items"],
} as const;
const cancelAtOnce = { ...halt, guard: "at once", actions: [note, "interrupt the items"] } as const;
/** What every live state accepts. */
const whileLive = { RESUME: restore, CANCEL: [cancelAtOnce, halt] } as const;

/** A resting state is not final, because a final state would ignore RESUME. */
const resting = {
  on: { RESUME: { guard: "from a new runner", target: "starting", actions: note } },
} as const;

/** A run. Its top-level states are the statuses of `state.json`, and `stopping`. */
export const loopMachine = loopSetup.createMachine({
  id: "loop",
  context: ({ input }) => startRun(input),
  initial: "idle",
  on: {
    ANSWER: { actions: note },
    AGENT_EXITED: { actions: note },
    PROVIDER_JUDGED: { actions: note },
    ATTEMPT_WANTED: { actions: note },
    ITEM_FINISHED: { actions: freeSlot },
  },
  states: {
    idle: { on: { START: "starting", ...resting.on } },

    starting: {
      on: whileLive,
      always: { guard: "has to stop", target: "stopping" },
      initial: "recovering",
      states: {
        recovering: { always: { guard: "no item in flight", target: "opening" } },
        opening: {
          invoke: {
            id: "open",
            src: "open",
            onDone: { target: "#loop.running", actions: note },
            onError: halt,
          },
        },
      },
    },

    running: {
      on: {
        ...whileLive,
        ITEM_FINISHED: { target: ".checking_usage", actions: freeSlot },
        ATTEMPT_WANTED: { target: ".checking_usage", actions: note },
        ANSWER: { target: ".checking_usage", actions: note },
        BACKLOG_CHANGED: ".checking_usage",
      },
      always: { guard: "has to stop", target: "stopping" },
      initial: "checking_usage",
      states: {
        checking_usage: {
          invoke: {
            id: "usageCheck",
            src: "usageCheck",
            input: ({ context }) => ({ streamed: context.usage }),
            onDone: { target: "dispatching", actions: note },
            onError: halt,
          },
        },
        dispatching: {
          invoke: {
            id: "select",
            src: "select",
            input: ({ context }) => dispatchRequest(context),
            onDone: [
              {
                guard: "items in flight",
                target: "working",
                actions: [note, "start the attempts"],
              },
              { guard: "cannot go on", target: "#loop.stopping", actions: "note why it stops" },
              { guard: "review is due", target: "#loop.reviewing", actions: note },
              { guard: "usage limit", target: "#loop.sleeping_limit", actions: note },
              { target: "backing_off", actions: note },
            ],
            onError: halt,
          },
        },
        working: {
          invoke: { id: "holdEnds", src: "wait", input: endOfHold, onDone: "checking_usage" },
        },
        backing_off: {
          on: { RESUME: [restore, { target: "checking_usage", actions: "lift every hold" }] },
          invoke: { id: "backOff", src: "wait", input: endOfHold, onDone: "checking_usage" },
        },
      },
    },

    sleeping_limit: {
      entry: "announce the sleep",
      exit: "announce the waking",
      on: {
        ...whileLive,
        RESUME: [restore, { target: "running", actions: "lift every hold" }],
      },
      invoke: { id: "sleep", src: "sleep", input: endOfHold, onDone: "running", onError: halt },
    },

    reviewing: {
      entry: "begin the review",
      on: { ...whileLive, CANCEL: [cancelAtOnce, { actions: note }] },
      invoke: {
        id: "review",
        src: "review",
        input: ({ context }) => ({
          ...(context.review.reviewer ?? { provider: context.options.provider }),
          itemIds: itemsToReview(context),
          since: context.baseCommitHash,
          batch: context.startedAt,
        }),
        onDone: { target: "running", actions: note },
        onError: halt,
      },
    },

    stopping: {
      on: {
        RESUME: restore,
        CANCEL: [{ guard: "at once", actions: [note, "interrupt the items"] }, { actions: note }],
      },
      initial: "draining",
      states: {
        draining: {
          entry: "refuse further attempts",
          on: { ATTEMPT_WANTED: { actions: [note, "refuse further attempts"] } },
          always: { guard: "no item in flight", target: "closing" },
        },
        closing: {
          invoke: {
            id: "close",
            src: "close",
            onDone: [
              { guard: "failed", target: "#loop.error", actions: end },
              { guard: "budget spent", target: "#loop.limit_reached", actions: end },
              { guard: "weekly limit", target: "#loop.weekly_limit", actions: end },
              { guard: "may not sleep", target: "#loop.paused_usage_limit", actions: end },
              { guard: "awaits a human", target: "#loop.paused_human", actions: end },
              { guard: "finished", target: "#loop.complete", actions: end },
              { target: "#loop.paused", actions: end },
            ],
            onError: { target: "#loop.error", actions: [note, end] },
          },
        },
      },
    },

    complete: resting,
    paused: resting,
    paused_human: {
      on: { ...resting.on, ANSWER: { guard: "no question left", target: "paused", actions: note } },
    },
    paused_usage_limit: resting,
    weekly_limit: resting,
    limit_reached: resting,
    error: resting,
  },
});

import { withEvent, withOutput, withParams } from "../effect.ts";
import { readEnding } from "./agent-ending.ts";
import { attemptOf, type ItemContext, outcomeOf, recorded, startItem } from "./item-context.ts";
import { itemSetup } from "./item-setup.ts";

const subject = (context: ItemContext) => ({
  itemId: context.history.itemId,
  work: recorded(context, "work"),
});

const recover = { target: "#item.recovering", actions: withEvent("halt the run") } as const;
const abandon = {
  target: "requeued",
  actions: [withEvent("halt the run"), "forget the outcome"],
} as const;
/** These states already lead to the end, and their effects can run twice. */
const uninterrupted = { INTERRUPT: { actions: "forget the halt" } } as const;
const leaveQueue = withParams("tell the queue", "LEAVE");
const worked = "report that the provider worked";

/** The life of one item, from its first attempt until it lands or is parked. */
export const itemMachine = itemSetup.createMachine({
  id: "item",
  context: ({ input }) => startItem(input),
  output: ({ context }) => ({
    outcome: context.landed ? "done" : outcomeOf(context).kind,
    history: context.history,
    refund: !context.attempt.counted,
    halt: context.halt,
  }),
  initial: "attempting",
  on: {
    AGENT_EXITED: { actions: withEvent("report the spend") },
    INTERRUPT: {
      target: ".recovering",
      actions: ["forget the halt", withEvent("go back to pending")],
    },
  },
  states: {
    attempting: {
      initial: "preparing",
      states: {
        preparing: {
          invoke: {
            id: "prepare",
            src: "prepare",
            input: ({ context: { attempt } }) => ({
              ...attempt.assignment,
              isRetry: attempt.isRetry,
            }),
            onDone: [
              {
                guard: withOutput("no longer pending"),
                target: "#item.parking",
                actions: withParams("go back to pending", {
                  reason: "It was changed just as it was chosen.",
                }),
              },
              {
                guard: withOutput("its agent cannot be used"),
                target: "#item.parking",
                actions: withOutput("defer for the agent"),
              },
              {
                guard: withOutput("parked work is finished"),
                target: "#item.checking",
                actions: [withOutput("record the base"), "give back its share of the budget"],
              },
              { target: "executing", actions: withOutput("record the base") },
            ],
            onError: recover,
          },
        },
        executing: {
          invoke: {
            id: "execute",
            src: "execute",
            input: ({ context }) => attemptOf(context),
            onDone: {
              target: "capturing",
              actions: [withOutput("record the agent's result"), withOutput("report the spend")],
            },
            onError: recover,
          },
        },
        capturing: {
          invoke: {
            id: "capture",
            src: "capture",
            input: ({ context }) => {
              const { result, left } = recorded(context, "run");
              const ending = readEnding(result, true);
              return {
                ...attemptOf(context),
                left,
                claim: ending.kind === "claim" ? { summary: ending.summary } : undefined,
              };
            },
            onDone: { target: "judging", actions: withOutput("record the work") },
            onError: recover,
          },
        },
        judging: {
          always: [
            { guard: "its stderr blames the account", target: "probing" },
            { guard: "errors follow this item", target: "probing" },
            {
              guard: "provider failed",
              target: "#item.retrying",
              actions: "report the provider's error",
            },
            { guard: "cut short", target: "#item.retrying" },
            { guard: "agent claims done", target: "#item.checking", actions: worked },
            {
              guard: "agent gives up or asks",
              target: "#item.parking",
              actions: [worked, "count the attempt", "end as the agent says"],
            },
            { target: "#item.failed", actions: worked },
          ],
        },
        probing: {
          invoke: {
            id: "probe",
            src: "probe",
            input: ({ context }) => context.attempt.assignment,
            onDone: [
              {
                guard: withOutput("account fails too"),
                target: "#item.retrying",
                actions: [
                  withOutput("report the spend"),
                  "report the provider's error",
                  withParams("note whether the probe passed", false),
                ],
              },
              {
                guard: "its stderr blames the account",
                target: "#item.failed",
                actions: [withOutput("report the spend"), worked],
              },
              {
                guard: "the outage may just have ended",
                target: "#item.retrying",
                actions: [
                  withOutput("report the spend"),
                  worked,
                  withParams("note whether the probe passed", true),
                ],
              },
              {
                guard: "looks like an outage",
                target: "#item.parking",
                actions: [
                  withOutput("report the spend"),
                  worked,
                  "take the error as the item's",
                  "defer for the errors",
                ],
              },
              {
                target: "#item.failed",
                actions: [withOutput("report the spend"), worked, "take the error as the item's"],
              },
            ],
            onError: recover,
          },
        },
      },
    },

    checking: {
      initial: "inspecting",
      on: { STALE: { target: ".queued", actions: "forget the result" } },
      states: {
        inspecting: {
          invoke: {
            id: "inspect",
            src: "inspect",
            input: ({ context }) => subject(context),
            onDone: [
              {
                guard: withOutput("a check failed"),
                target: "#item.failed",
                actions: withOutput("record the inspection"),
              },
              {
                target: "queued",
                actions: [withOutput("record the inspection"), "join the queue"],
              },
            ],
            onError: recover,
          },
        },
        queued: {
          on: {
            VERIFY: { target: "verifying", actions: withEvent("note what to verify") },
            TURN: [
              { guard: "verify passed", target: "#item.landing" },
              {
                guard: "hook refuses the message",
                target: "#item.parking",
                actions: "defer for the user",
              },
              { target: "#item.failed", actions: withEvent("record why it cannot land") },
            ],
          },
        },
        verifying: {
          invoke: {
            id: "verify",
            src: "verify",
            input: ({ context }) => ({
              ...subject(context),
              ...recorded(context, "order"),
              weakened: context.attempt.inspection?.weakened,
            }),
            onDone: { target: "queued", actions: withOutput("report the result") },
            onError: recover,
          },
        },
      },
    },

    landing: {
      invoke: {
        id: "land",
        src: "land",
        input: ({ context }) => ({ ...subject(context), passed: passedOf(context) }),
        onDone: [
          {
            guard: withOutput("landed"),
            target: "done",
            actions: withOutput("record the landing"),
          },
          {
            guard: withOutput("branch has moved"),
            target: "checking.queued",
            actions: ["forget the result", withParams("tell the queue", "RESTACK")],
          },
          {
            guard: withOutput("user's files are in the way"),
            target: "parking",
            actions: [withOutput("record the landing"), "defer for the user"],
          },
          { target: "failed", actions: [withOutput("record the landing"), leaveQueue] },
        ],
        onError: recover,
      },
    },

    failed: {
      always: [
        {
          guard: "conflict or new wording",
          target: "retrying",
          actions: ["count the attempt", "announce the retry"],
        },
        { guard: "another item mends the base", target: "parking", actions: "wait for the base" },
        {
          guard: "agent stands by weakened tests",
          target: "parking",
          actions: ["count the attempt", "ask about the tests"],
        },
        {
          guard: "attempts left",
          target: "retrying",
          actions: ["count the attempt", "count the failure", "announce the retry"],
        },
        {
          guard: "base is red",
          target: "parking",
          actions: ["count the attempt", "wait for the base", "halt for the base"],
        },
        {
          guard: "gave no signal",
          target: "parking",
          actions: ["count the attempt", "count the failure", withParams("give up", "deferred")],
        },
        {
          target: "parking",
          actions: ["count the attempt", "count the failure", withParams("give up", "blocked")],
        },
      ],
    },

    retrying: {
      entry: "ask for another attempt",
      on: {
        PROCEED: { target: "attempting", actions: withEvent("begin the attempt") },
        YIELD: { target: "parking", actions: withEvent("go back to pending") },
      },
    },

    recovering: {
      on: uninterrupted,
      invoke: {
        id: "recover",
        src: "recover",
        input: ({ context }) => ({ itemId: context.history.itemId }),
        onDone: [
          {
            guard: withOutput("landed"),
            target: "done",
            actions: withOutput("record the landing"),
          },
          { target: "parking" },
        ],
        onError: abandon,
      },
    },

    parking: {
      entry: leaveQueue,
      on: uninterrupted,
      invoke: {
        id: "park",
        src: "park",
        input: ({ context }) => ({ itemId: context.history.itemId, outcome: outcomeOf(context) }),
        onDone: [
          { guard: "is blocked", target: "blocked", actions: withOutput("add up the time") },
          {
            guard: "has a question",
            target: "needs_human",
            actions: withOutput("add up the time"),
          },
          { guard: "is deferred", target: "deferred", actions: withOutput("add up the time") },
          { target: "requeued", actions: withOutput("add up the time") },
        ],
        onError: abandon,
      },
    },

    done: {
      type: "final",
      entry: [
        "count the attempt",
        "add up the time",
        "announce the end",
        withParams("tell the queue", "LANDED"),
      ],
    },
    blocked: { type: "final", entry: "announce the end" },
    needs_human: { type: "final", entry: "announce the end" },
    deferred: { type: "final", entry: "announce the end" },
    requeued: { type: "final", entry: [leaveQueue, "announce the end"] },
  },
});

function passedOf({ attempt: { verified } }: ItemContext) {
  if (verified?.kind !== "passed") throw new Error("Only a tree that has passed can land.");
  return verified;
}

import { not } from "xstate";
import { withEvent, withOutput } from "../effect.ts";
import { chainOf, emptyQueue, type QueueContext } from "./queue-context.ts";
import {
  type BaseRequest,
  frontOf,
  queueSetup,
  soundCommits,
  type StackRequest,
} from "./queue-setup.ts";

const lineUp = "line up the entries";
const reconsider = "reconsider";
const atRest = { entry: "tell the loop", on: { CHANGED: "deciding" } } as const;
const halt = { target: "broken", actions: withEvent("halt the run") } as const;

/** The merge queue: the order of the trees, which are being verified, and what is stale. */
export const queueMachine = queueSetup.createMachine({
  id: "queue",
  context: ({ input }) => emptyQueue(input),
  initial: "empty",
  on: {
    RESET: { target: ".empty", actions: withEvent("start afresh") },
    JOIN: { actions: [withEvent("add the entry"), lineUp, reconsider] },
    LEAVE: { actions: [withEvent("remove the entry"), lineUp, reconsider] },
    RESTACK: { actions: [withEvent("unstack the entry"), lineUp, reconsider] },
    LANDED: {
      actions: [
        withEvent("record the landing"),
        withEvent("remove the entry"),
        "look further ahead",
        lineUp,
        reconsider,
      ],
    },
    VERIFIED: [
      { guard: withEvent("was not asked") },
      { guard: withEvent("passed"), actions: [withEvent("record the pass"), lineUp, reconsider] },
      {
        guard: withEvent("failed beside another verify"),
        actions: [withEvent("verify it again alone"), reconsider],
      },
      { actions: [withEvent("record the failure"), lineUp, reconsider] },
    ],
  },
  states: {
    empty: atRest,
    deciding: {
      always: [
        { guard: "the base may be at fault", target: "checking_base" },
        {
          guard: "the front has failed",
          actions: ["tell the loop", "look less far ahead", "send the front back", lineUp],
        },
        { guard: "the front has passed", actions: "let the front land" },
        { guard: "a verify can start", actions: "start the next verify" },
        { guard: "a tree is not stacked", target: "stacking" },
        { guard: "a verify waits for the machine", target: "awaiting_capacity" },
        { guard: "nothing is queued", target: "empty" },
        { target: "waiting" },
      ],
    },
    stacking: {
      invoke: {
        id: "stack",
        src: "stack",
        input: ({ context }) => nextToStack(context),
        onDone: { target: "deciding", actions: [withOutput("record the stack"), lineUp] },
        onError: halt,
      },
    },
    awaiting_capacity: {
      ...atRest,
      invoke: {
        id: "awaitCapacity",
        src: "awaitCapacity",
        onDone: { target: "deciding", actions: "start the next verify" },
        onError: halt,
      },
    },
    waiting: atRest,
    checking_base: {
      on: { CHANGED: { guard: not("the base may be at fault"), target: "deciding" } },
      invoke: {
        id: "verifyBase",
        src: "verifyBase",
        input: ({ context }) => baseRequest(context),
        onDone: { target: "deciding", actions: withOutput("record whether the base is red") },
        onError: halt,
      },
    },
    broken: {},
  },
});

function nextToStack(context: QueueContext): StackRequest {
  const chain = chainOf(context);
  const index = chain.findIndex(({ stage }) => stage === "unstacked");
  const { itemId, work } = chain[index] ?? frontOf(context);
  return { itemId, work, after: chain[index - 1]?.stacked?.commit };
}

function baseRequest(context: QueueContext): BaseRequest {
  const { itemId, stacked, failure, isLastAttempt } = frontOf(context);
  if (!stacked || !failure) throw new Error(`Item ${itemId} has not failed.`);
  const { onto } = stacked;
  return {
    itemId,
    failure,
    isLastAttempt,
    onto,
    commit: onto,
    alone: context.sharing !== "safe",
    sound: soundCommits(context),
  };
}

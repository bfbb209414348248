import { assign, enqueueActions, setup } from "xstate";
import { messageOf } from "../schemas/error.ts";
import type { EventBody } from "../schemas/events.ts";
import { declared, type EffectEvent } from "./effect.ts";
import {
  beginAttempt,
  charge,
  type Grant,
  type ItemContext,
  type ItemInput,
  type ItemOutcome,
  jobOf,
  startItem,
  takeIn,
} from "./item-context.ts";
import type { ItemEffects } from "./item-effects.ts";
import * as reports from "./item-reports.ts";

/** What the loop tells an item. */
export type ItemOrder =
  | { type: "PROCEED"; grant: Grant }
  | { type: "YIELD"; reason: string }
  | { type: "INTERRUPT" };

type ItemEvent = ItemOrder | EffectEvent<ItemOutcome>;
interface Step {
  context: ItemContext;
  event: ItemEvent;
}

/** The context as it will be once the effect's outcome is taken in. Guards decide on that. */
function after({ context, event }: Step): ItemContext {
  return "output" in event ? { ...context, ...takeIn(context, event.output) } : context;
}

function outcomeIs(kind: ItemOutcome["kind"]) {
  return ({ event }: Step) => "output" in event && event.output.kind === kind;
}

const job = ({ context }: { context: ItemContext }) => jobOf(context);
const jobWithVerdict = ({ context }: { context: ItemContext }) => ({
  ...jobOf(context),
  verdict: reports.verdictOf(context),
});

const note = "note the outcome";
/** After a crash its cause may have been mended. If not, it comes up again. */
const forgetFault = "forget the fault";
const recover = { target: "recovering", actions: "note the fault" } as const;
const giveUp = { target: "requeued", actions: ["note the fault", "forget the verdict"] } as const;
/** These states already lead out of the slot, and their effects can run twice. */
const uninterrupted = { INTERRUPT: { actions: forgetFault } } as const;

/** The life of one item in one slot. */
export const itemMachine = setup({
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- how XState is given its types
  types: {} as { context: ItemContext; input: ItemInput; events: ItemEvent; emitted: EventBody },
  actors: {
    prepare: declared<ItemEffects["prepare"]>(),
    providerExecute: declared<ItemEffects["providerExecute"]>(),
    stage: declared<ItemEffects["stage"]>(),
    enqueue: declared<ItemEffects["enqueue"]>(),
    verify: declared<ItemEffects["verify"]>(),
    awaitTurn: declared<ItemEffects["awaitTurn"]>(),
    land: declared<ItemEffects["land"]>(),
    recover: declared<ItemEffects["recover"]>(),
    park: declared<ItemEffects["park"]>(),
    verifyBaseline: declared<ItemEffects["verifyBaseline"]>(),
    release: declared<ItemEffects["release"]>(),
  },
  guards: {
    "claims done": (step) => after(step).ending?.kind === "claim" && !after(step).failure,
    "has a verdict": (step) => after(step).verdict !== undefined,
    "stacked, and verify is set": (step) => step.context.verifies && !after(step).failure,
    "behind others, or in conflict": (step) => after(step).ahead > 0 || !!after(step).failure,
    "behind others": ({ context }) => context.ahead > 0,
    failed: (step) => after(step).failure !== undefined,
    "files changed": outcomeIs("changed"),
    "tree is stale": outcomeIs("stale"),
    landed: outcomeIs("landed"),
    "gave up on verify": ({ context }) =>
      context.verdict?.kind === "blocked" && context.failure?.kind === "verify",
    "is blocked": ({ context }) => context.verdict?.kind === "blocked",
    "has a question": ({ context }) => context.verdict?.kind === "needs_human",
    "is deferred": ({ context }) => context.verdict?.kind === "deferred",
  },
  actions: {
    [note]: assign(after),
    "note the fault": assign({
      fault: ({ context, event }) =>
        context.fault ?? ("error" in event ? messageOf(event.error) : undefined),
    }),
    [forgetFault]: assign({ fault: undefined }),
    "report the spend": enqueueActions(({ context, event, enqueue }) => {
      if (!("output" in event) || event.output.kind !== "exited") return;
      const { spend, usage } = event.output.result;
      enqueue.sendParent({ type: "AGENT_EXITED", provider: context.grant.provider, spend, usage });
    }),
    "judge the attempt": enqueueActions((step) => {
      const context = after(step);
      step.enqueue.assign(context);
      for (const report of reports.providerJudged(context)) step.enqueue.sendParent(report);
    }),
    "count the failure": assign(({ context }) => charge(context)),
    "ask for another attempt": enqueueActions(({ context, enqueue }) => {
      if (context.verdict) return;
      for (const event of reports.retryEvents(context)) enqueue.emit(event);
      enqueue.sendParent(reports.attemptWanted(context));
      enqueue.assign({ unspent: false });
    }),
    "begin the attempt": assign(({ event }) =>
      event.type === "PROCEED" ? beginAttempt(event.grant) : {},
    ),
    "accept the wait": assign(({ event }) =>
      event.type === "YIELD" ? { verdict: { kind: "requeued", reason: event.reason } } : {},
    ),
    "forget the verdict": assign({ verdict: undefined }),
    "report the end": enqueueActions(({ context, enqueue }) => {
      enqueue.emit(reports.finalEvent(context));
      enqueue.sendParent(reports.itemFinished(context));
    }),
  },
}).createMachine({
  id: "item",
  context: ({ input }) => startItem(input),
  initial: "preparing",
  on: { INTERRUPT: { target: ".recovering", actions: forgetFault } },
  states: {
    preparing: {
      invoke: {
        id: "prepare",
        src: "prepare",
        input: job,
        onDone: [
          { guard: "claims done", target: "staging", actions: note },
          { guard: "has a verdict", target: "releasing", actions: note },
          { target: "executing" },
        ],
        onError: recover,
      },
    },
    executing: {
      invoke: {
        id: "providerExecute",
        src: "providerExecute",
        input: ({ context }) => ({
          ...jobOf(context),
          provider: context.grant.provider,
          model: context.grant.model,
          lastFailure: context.tally.lastFailure,
        }),
        onDone: { target: "staging", actions: [note, "report the spend"] },
        onError: recover,
      },
    },
    staging: {
      invoke: {
        id: "stage",
        src: "stage",
        input: ({ context }) => ({
          ...jobOf(context),
          claim: context.ending?.kind === "claim" ? { summary: context.ending.summary } : undefined,
        }),
        onDone: [
          { guard: "claims done", target: "queued", actions: "judge the attempt" },
          { guard: "has a verdict", target: "parking", actions: "judge the attempt" },
          { target: "retrying", actions: "judge the attempt" },
        ],
        onError: recover,
      },
    },
    queued: {
      invoke: {
        id: "enqueue",
        src: "enqueue",
        input: job,
        onDone: [
          { guard: "stacked, and verify is set", target: "verifying", actions: note },
          { guard: "behind others, or in conflict", target: "waiting", actions: note },
          { target: "landing", actions: note },
        ],
        onError: recover,
      },
    },
    verifying: {
      invoke: {
        id: "verify",
        src: "verify",
        input: ({ context }) => ({ ...jobOf(context), again: context.verifiedAgain }),
        onDone: [
          { guard: "files changed", target: "verifying", reenter: true, actions: note },
          { guard: "tree is stale", target: "queued", actions: note },
          { guard: "behind others", target: "waiting", actions: note },
          { guard: "failed", target: "retrying", actions: note },
          { target: "landing" },
        ],
        onError: recover,
      },
    },
    waiting: {
      invoke: {
        id: "awaitTurn",
        src: "awaitTurn",
        input: job,
        onDone: [
          { guard: "tree is stale", target: "queued", actions: note },
          { guard: "failed", target: "retrying" },
          { target: "landing" },
        ],
        onError: recover,
      },
    },
    landing: {
      invoke: {
        id: "land",
        src: "land",
        input: job,
        onDone: [
          { guard: "landed", target: "done", actions: note },
          { guard: "files changed", target: "verifying", actions: note },
          { guard: "tree is stale", target: "queued", actions: note },
          { guard: "failed", target: "retrying", actions: note },
          { target: "parking", actions: note },
        ],
        onError: recover,
      },
    },
    retrying: {
      entry: ["count the failure", "ask for another attempt"],
      always: { guard: "has a verdict", target: "parking" },
      on: {
        PROCEED: { target: "preparing", actions: "begin the attempt" },
        YIELD: { target: "parking", actions: "accept the wait" },
      },
    },
    recovering: {
      on: uninterrupted,
      invoke: {
        id: "recover",
        src: "recover",
        input: job,
        onDone: [{ guard: "landed", target: "done", actions: note }, { target: "parking" }],
        onError: giveUp,
      },
    },
    parking: {
      on: uninterrupted,
      invoke: {
        id: "park",
        src: "park",
        input: jobWithVerdict,
        onDone: [
          { guard: "gave up on verify", target: "checking_baseline" },
          { target: "releasing" },
        ],
        onError: giveUp,
      },
    },
    checking_baseline: {
      on: { INTERRUPT: { target: "parking", actions: "forget the verdict" } },
      invoke: {
        id: "verifyBaseline",
        src: "verifyBaseline",
        input: job,
        onDone: { target: "releasing", actions: note },
        onError: giveUp,
      },
    },
    releasing: {
      on: uninterrupted,
      invoke: {
        id: "release",
        src: "release",
        input: jobWithVerdict,
        onDone: [
          { guard: "is blocked", target: "blocked", actions: note },
          { guard: "has a question", target: "needs_human", actions: note },
          { guard: "is deferred", target: "deferred", actions: note },
          { target: "requeued", actions: note },
        ],
        onError: giveUp,
      },
    },
    done: { type: "final", entry: "report the end" },
    blocked: { type: "final", entry: "report the end" },
    needs_human: { type: "final", entry: "report the end" },
    deferred: { type: "final", entry: "report the end" },
    requeued: { type: "final", entry: "report the end" },
  },
});

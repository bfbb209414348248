import { assign, enqueueActions, raise } from "xstate";
import { messageOf } from "../../schemas/error.ts";
import type { ItemOutput } from "../item/item-context.ts";
import { QUEUE } from "../queue/messages.ts";
import type { Dispatch } from "./dispatch.ts";
import type { MachineEventOf } from "./loop-base.ts";
import {
  ended,
  type Ending,
  type LoopContext,
  spentAllowance,
  spentBudget,
  initialContext,
} from "./loop-context.ts";
import type { Opened } from "./loop-effects.ts";
import { lastEvents } from "./loop-endings.ts";
import { halted } from "./with-providers.ts";
import { withReview } from "./with-review.ts";

const withGuards = withReview.extend({
  guards: {
    "after a crash": ({ event }) => event.type === "RESUME" && event.afterCrash !== undefined,
    "from a new runner": ({ event }) => event.type === "RESUME" && event.setup !== undefined,
    "at once": ({ event }) => event.type === "CANCEL" && event.now,
    "no question left": ({ event }) => event.type === "ANSWER" && event.questionsLeft === 0,
    "item halts the run": (_, { halt }: ItemOutput) => halt !== undefined,
    "pauses on a question": ({ context }, { outcome }: ItemOutput) =>
      outcome === "needs_human" && context.options.pauseOnNeedsHuman,
    "an item's agent is free": ({ context }, { providers = [] }: MachineEventOf<"RECONSIDER">) =>
      providers.some((id) => !context.holds.some(({ provider }) => provider === id)),
    "has to stop": ({ context }) => context.ending !== undefined,
    "budget is spent": ({ context }) => whySpent(context) !== undefined,
    "base stays red": ({ context }) =>
      context.queue.redBase !== undefined && !context.dispatch?.hasWork,
    "nothing can run": ({ context }) => context.dispatch?.hold === undefined,
    failed: endsIn("error"),
    "out of budget": endsIn("limit_reached"),
    "weekly limit": endsIn("weekly_limit"),
    "usage limit": endsIn("paused_usage_limit"),
    "awaits a human": ({ context }, { questions }: { questions: number }) =>
      context.ending?.kind !== "cancelled" && questions > 0,
    finished: endsIn("finished"),
  },
});

/** All that the loop's chart names. This adds how a run starts and ends. */
export const loopSetup = withGuards.extend({
  actions: {
    "begin a new run": assign(({ context }, { setup }: MachineEventOf<"RESUME">) =>
      setup ? initialContext(setup, setup.branch === context.branch ? context.histories : []) : {},
    ),
    "continue the run": assign(({ context }, { afterCrash }: MachineEventOf<"RESUME">) => ({
      options: afterCrash ?? context.options,
      ending: undefined,
    })),
    "empty the queue": enqueueActions(({ context, enqueue }) => {
      enqueue.assign({ queue: { itemIds: [], trees: [] } });
      enqueue.sendTo(QUEUE, () => ({ type: "RESET", options: context.options }));
    }),
    "record the opening": assign(({ context }, { head, landed }: Opened) => ({
      opened: true,
      completedItems: [...new Set([...context.completedItems, ...landed])],
      baseCommitHash: context.baseCommitHash ?? head,
    })),
    "record the dispatch": assign((_, dispatch: Dispatch) => ({
      dispatch: { ...dispatch, assignments: [], refusals: [] },
    })),
    reconsider: raise({ type: "RECONSIDER" }),
    cancel: assign(({ context }) => ended(context, { kind: "cancelled" })),
    finish: assign(({ context }) => ended(context, { kind: "finished" })),
    "stop for the budget": assign(({ context }) =>
      ended(context, { kind: "limit_reached", reason: whySpent(context) ?? "" }),
    ),
    "halt for the base": assign(({ context }) =>
      halted(context, context.queue.redBase?.message ?? ""),
    ),
    "halt on the error": assign(({ context }, { error }: { error: unknown }) =>
      halted(context, messageOf(error)),
    ),
    "announce the end": enqueueActions(({ context, enqueue }) => {
      for (const event of lastEvents(context)) enqueue.emit(event);
    }),
  },
});

/** A wait that would end after `--until` is not worth beginning. */
function whySpent(context: LoopContext): string | undefined {
  const { hasWork, reviewer, hold, now = 0 } = context.dispatch ?? {};
  const nextStart = hold?.until ?? now;
  if (hasWork) return spentBudget(context, nextStart);
  return (reviewer ?? hold) && spentAllowance(context, nextStart);
}

function endsIn(kind: Ending["kind"]) {
  return ({ context }: { context: LoopContext }) => context.ending?.kind === kind;
}

import { assign, emit, enqueueActions, setup } from "xstate";
import { messageOf } from "../schemas/error.ts";
import type { EventBody } from "../schemas/events.ts";
import type { RunOptions } from "../schemas/run-options.ts";
import type { Dispatch } from "./dispatch.ts";
import { declared, type EffectEvent, type OutputOf } from "./effect.ts";
import type { Job } from "./item-effects.ts";
import { itemMachine, type ItemOrder } from "./item-machine.ts";
import type { ItemReport } from "./item-reports.ts";
import { type Ending, itemsToReview, type LoopContext, type RunSetup } from "./loop-context.ts";
import { startRun, withEnding } from "./loop-context.ts";
import type { LoopEffects } from "./loop-effects.ts";
import { endingAfter, lastEvent } from "./loop-endings.ts";
import * as rules from "./loop-rules.ts";

type Outcome = OutputOf<LoopEffects[keyof LoopEffects]>;

export type LoopMachineEvent =
  | { type: "START" }
  /** From a new runner, it brings the setup of a new run or the options of the run that crashed. */
  | { type: "RESUME"; setup?: RunSetup; afterCrash?: RunOptions }
  | { type: "CANCEL"; now: boolean }
  /** The backlog holds the answer. `questionsLeft` counts the items that still await a human. */
  | { type: "ANSWER"; itemId: string; questionsLeft: number }
  | { type: "BACKLOG_CHANGED" }
  | ItemReport
  | EffectEvent<Outcome>;

interface Step {
  context: LoopContext;
  event: LoopMachineEvent;
}

/** The guards, actions and actors that the loop's chart names. */
export const loopSetup = setup({
  // oxlint-disable-next-line typescript/no-unsafe-type-assertion -- how XState is given its types
  types: {} as {
    context: LoopContext;
    input: RunSetup;
    events: LoopMachineEvent;
    emitted: EventBody;
  },
  actors: {
    item: itemMachine,
    open: declared<LoopEffects["open"]>(),
    usageCheck: declared<LoopEffects["usageCheck"]>(),
    select: declared<LoopEffects["select"]>(),
    wait: declared<LoopEffects["wait"]>(),
    sleep: declared<LoopEffects["sleep"]>(),
    review: declared<LoopEffects["review"]>(),
    close: declared<LoopEffects["close"]>(),
  },
  guards: {
    "after a crash": ({ event }) => event.type === "RESUME" && event.afterCrash !== undefined,
    "from a new runner": ({ event }) => event.type === "RESUME" && event.setup !== undefined,
    "at once": ({ event }) => event.type === "CANCEL" && event.now,
    "no question left": ({ event }) => event.type === "ANSWER" && event.questionsLeft === 0,
    "no item in flight": ({ context }) => context.flights.length === 0,
    "has to stop": ({ context }) => context.ending !== undefined,
    "items in flight": dispatched(({ flights }, { grants }) => flights.length + grants.length > 0),
    "cannot go on": dispatched((context, dispatch) => endingAfter(context, dispatch) !== undefined),
    "review is due": dispatched((_, { reviewer }) => reviewer !== undefined),
    "usage limit": dispatched((_, { hold }) => hold?.limit !== undefined),
    failed: endsIn("error"),
    "budget spent": endsIn("limit_reached"),
    "weekly limit": endsIn("weekly_limit"),
    "may not sleep": endsIn("paused_usage_limit"),
    "awaits a human": (step) =>
      !endsIn("cancelled")(step) && (outcomeOf(step, "closed")?.questions ?? 0) > 0,
    finished: endsIn("finished"),
  },
  actions: {
    "take note": enqueueActions((step) => {
      const { context, events = [] } = changeAfter(step);
      step.enqueue.assign(context);
      for (const event of events) step.enqueue.emit(event);
    }),
    "start the attempts": enqueueActions((step) => {
      const { enqueue } = step;
      const { grants = [], refusals = [] } = outcomeOf(step, "dispatch") ?? {};
      let { context } = step;
      const { maxRetries, maxIterations, verifyCommand } = context.options;
      for (const grant of grants) {
        const { itemId, slot, title, priority } = grant;
        const retry = context.flights.find((flight) => flight.itemId === itemId);
        const tally = context.tallies.find((other) => other.itemId === itemId);
        const attempts = (retry ?? tally)?.attempts ?? 0;
        const iteration = context.iteration + 1;
        const others = context.flights.filter((flight) => flight !== retry);
        const flights = [...others, { itemId, slot, attempts, waiting: false }];
        context = { ...rules.unlisted(context, itemId), iteration, flights };
        const events: EventBody[] = [
          { type: "iteration_start", iteration, maxIterations },
          { type: "item_selected", itemId, title, priority, slot, attempt: attempts + 1 },
        ];
        for (const event of events) enqueue.emit(event);
        const input = { grant, tally, maxRetries, verifies: verifyCommand !== "" };
        if (retry) enqueue.sendTo(childId(grant), { type: "PROCEED", grant } satisfies ItemOrder);
        else enqueue.spawnChild("item", { id: childId(grant), input });
      }
      const flights = context.flights.map((flight) => {
        const reason = refusals.find(({ itemId }) => itemId === flight.itemId)?.reason;
        if (reason === undefined) return flight;
        enqueue.sendTo(childId(flight), { type: "YIELD", reason } satisfies ItemOrder);
        return { ...flight, waiting: false };
      });
      enqueue.assign({ ...context, flights });
    }),
    "free the slot": enqueueActions(({ context, event, enqueue }) => {
      const itemId = event.type === "ITEM_FINISHED" ? event.tally.itemId : undefined;
      const flight = context.flights.find((other) => other.itemId === itemId);
      if (flight) enqueue.stopChild(childId(flight));
    }),
    "refuse further attempts": enqueueActions(({ context, enqueue }) => {
      const order: ItemOrder = { type: "YIELD", reason: "The run is stopping." };
      for (const flight of context.flights)
        if (flight.waiting) enqueue.sendTo(childId(flight), order);
    }),
    "interrupt the items": enqueueActions(({ context, enqueue }) => {
      const order: ItemOrder = { type: "INTERRUPT" };
      for (const flight of context.flights) enqueue.sendTo(childId(flight), order);
    }),
    "note why it stops": assign((step) => {
      const dispatch = outcomeOf(step, "dispatch");
      return { ending: dispatch && endingAfter(step.context, dispatch) };
    }),
    "lift every hold": enqueueActions(({ context, enqueue }) => {
      const { events = [] } = rules.liftHolds(context, Infinity);
      enqueue.assign({ holds: [] });
      for (const event of events) enqueue.emit(event);
    }),
    "announce the sleep": enqueueActions(({ context: { waitingFor }, enqueue }) => {
      if (!waitingFor) return;
      const sleepUntil = new Date(waitingFor.until).toISOString();
      const { reason } = waitingFor;
      enqueue.emit({ type: "sleep_start", sleepUntil, reason });
    }),
    "begin the review": enqueueActions((step) => {
      const { context, enqueue } = step;
      const { reviewer } = outcomeOf(step, "dispatch") ?? {};
      enqueue.assign({ review: { ...context.review, stage: "begun", reviewer } });
      const completedItemIds = itemsToReview(context);
      enqueue.emit({ type: "review_started", completedItemIds });
    }),
    "announce the waking": emit({ type: "sleep_end" }),
    "announce the end": emit(({ context }) => lastEvent(context)),
  },
});

export function childId({ slot }: Job): string {
  return `item-${slot}`;
}

/** What any event does to the context, in whichever state it arrives. */
function changeAfter({ context, event }: Step): rules.Change {
  if ("error" in event) {
    return { context: withEnding(context, { kind: "error", error: messageOf(event.error) }) };
  }
  if ("output" in event) return takeOutcome(context, event.output);
  switch (event.type) {
    case "RESUME":
      if (event.setup) return { context: startRun(event.setup, context.tallies) };
      return {
        context: { ...context, options: event.afterCrash ?? context.options, ending: undefined },
      };
    case "CANCEL":
      return { context: withEnding(context, { kind: "cancelled" }) };
    case "ANSWER":
      return { context: rules.takeAnswer(context, event.itemId) };
    case "START":
    case "BACKLOG_CHANGED":
      return { context };
    default:
      return rules.takeReport(context, event);
  }
}

function takeOutcome(context: LoopContext, outcome: Outcome): rules.Change {
  switch (outcome.kind) {
    case "opened": {
      const baseCommitHash = context.baseCommitHash ?? outcome.head;
      return { context: { ...context, opened: true, baseCommitHash } };
    }
    case "usage":
      return rules.takeUsage(context, outcome.usage, outcome.now);
    case "dispatch":
      return rules.liftHolds({ ...context, waitingFor: outcome.hold }, outcome.now);
    case "reviewed":
      return rules.takeReview(context, outcome);
    default:
      return { context };
  }
}

function outcomeOf<Kind extends Outcome["kind"]>({ event }: Step, kind: Kind) {
  const isWanted = (outcome: Outcome): outcome is Extract<Outcome, { kind: Kind }> =>
    outcome.kind === kind;
  return "output" in event && isWanted(event.output) ? event.output : undefined;
}

function dispatched(test: (context: LoopContext, dispatch: Dispatch) => boolean) {
  return (step: Step) => {
    const dispatch = outcomeOf(step, "dispatch");
    return dispatch !== undefined && test(step.context, dispatch);
  };
}

function endsIn(kind: Ending["kind"]) {
  return ({ context }: Step) => context.ending?.kind === kind;
}

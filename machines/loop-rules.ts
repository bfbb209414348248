import type { EventBody } from "../schemas/events.ts";
import { describeFailure, readEnding } from "./failure.ts";
import {
  clearedEvents,
  consequenceOf,
  type Hold,
  holdEvent,
  usageHolds,
  withHold,
} from "./holds.ts";
import type { AgentRun } from "./item-effects.ts";
import type { ItemReport, ProviderReport } from "./item-reports.ts";
import { type LoopContext, withEnding } from "./loop-context.ts";
import type { Reviewed, Usage } from "./loop-effects.ts";
import { addSpend } from "./spend.ts";

/** A new context, and what is to be announced about it. */
export interface Change {
  context: LoopContext;
  events?: EventBody[];
}

type Report<Type> = Extract<ItemReport, { type: Type }>;

const LISTS = {
  done: ["completedItems", "clean"],
  blocked: ["blockedItems", "blocked"],
  deferred: ["deferredItems", "error"],
  needs_human: ["needsHumanItems", "needs_human"],
} as const;

export function takeReport(context: LoopContext, report: ItemReport): Change {
  switch (report.type) {
    case "AGENT_EXITED":
      return { context: withSpend(context, report) };
    case "PROVIDER_JUDGED":
      return judgeProvider(context, report);
    case "ATTEMPT_WANTED": {
      const flights = context.flights.map((flight) =>
        flight.itemId === report.itemId
          ? { ...flight, attempts: report.attempts, waiting: true }
          : flight,
      );
      return { context: { ...refunded(context, report), flights } };
    }
    case "ITEM_FINISHED":
      return { context: finishItem(refunded(context, report), report) };
  }
}

export function takeUsage(context: LoopContext, usage: Usage[], now: number): Change {
  const holds = usage.flatMap(({ provider, readings }) =>
    usageHolds(provider, readings, context.options, now),
  );
  const unchecked = context.usage.filter((streamed) => !usage.includes(streamed));
  return addHolds({ ...context, usage: unchecked }, holds);
}

/** Lifts the holds that have run out by `now`. */
export function liftHolds(context: LoopContext, now: number): Change {
  return {
    context: { ...context, holds: context.holds.filter((hold) => hold.until > now) },
    events: clearedEvents(context.holds.filter((hold) => hold.until <= now)),
  };
}

export function takeAnswer(context: LoopContext, itemId: string): LoopContext {
  return { ...unlisted(context, itemId), lastSignal: "clean" };
}

/** The context without an item in the lists of those that were set aside. */
export function unlisted(context: LoopContext, itemId: string): LoopContext {
  const without = (ids: string[]) => ids.filter((id) => id !== itemId);
  return {
    ...context,
    blockedItems: without(context.blockedItems),
    deferredItems: without(context.deferredItems),
    needsHumanItems: without(context.needsHumanItems),
  };
}

export function takeReview(before: LoopContext, { run, findings, problem }: Reviewed): Change {
  const ending = run && readEnding(run.result);
  const trouble = !findings && ending && "trouble" in ending ? ending.trouble : undefined;
  const { context, events = [] } = run ? takeReviewRun(before, run, trouble) : { context: before };
  if (trouble) return { context, events };
  if (findings) {
    return {
      context: { ...context, review: { ...context.review, stage: "finished", findings } },
      events: [...events, { type: "review_completed", ...findings }],
    };
  }
  const reason =
    ending?.kind === "failure" && problem === undefined
      ? describeFailure(ending.failure)
      : (problem ?? "The agent gave no review.");
  const failures = context.review.failures + 1;
  if (failures < context.options.maxRetries) {
    const message = `The review pass is tried again. ${reason}`;
    return {
      context: { ...context, review: { ...context.review, failures } },
      events: [...events, { type: "notice", level: "warning", message }],
    };
  }
  const failed: LoopContext = { ...context, review: { stage: "failed", failures } };
  const error = `The review failed. ${reason}`;
  return {
    context:
      context.options.review === "alone" ? withEnding(failed, { kind: "error", error }) : failed,
    events: [...events, { type: "review_failed", reason }],
  };
}

function takeReviewRun(
  context: LoopContext,
  { result: { spend, usage }, startedAt, endedAt }: AgentRun,
  trouble: ProviderReport["trouble"],
): Change {
  const { provider } = context.review.reviewer ?? context.options;
  const spent = withSpend(context, { type: "AGENT_EXITED", provider, spend, usage });
  return judgeProvider(spent, { provider, startedAt, endedAt, trouble });
}

function withSpend(context: LoopContext, report: Report<"AGENT_EXITED">): LoopContext {
  const { provider, usage: readings } = report;
  const others = context.usage.filter((usage) => usage.provider !== provider);
  // An agent that was let through is not limited, whatever it has used, unless the user says so.
  const counts = context.options.maxUsage !== undefined && readings.length > 0;
  return {
    ...context,
    spend: addSpend(context.spend, report.spend),
    usage: counts ? [...others, { provider, readings }] : context.usage,
  };
}

function judgeProvider(context: LoopContext, report: ProviderReport): Change {
  const before = context.strikes.find(({ provider }) => provider === report.provider);
  const others = context.strikes.filter((strikes) => strikes !== before);
  if (!report.trouble) return { context: { ...context, strikes: others } };
  const { strikes, hold, fault } = consequenceOf(report.trouble, report, before, context.options);
  const struck = { ...context, strikes: strikes ? [...others, strikes] : others };
  if (fault !== undefined) return { context: withEnding(struck, { kind: "error", error: fault }) };
  return addHolds(struck, hold ? [hold] : []);
}

function addHolds(context: LoopContext, more: Hold[]): Change {
  const holds = more.reduce(withHold, context.holds);
  const added = holds.filter((hold) => !context.holds.includes(hold));
  return { context: { ...context, holds }, events: added.map(holdEvent) };
}

function refunded(context: LoopContext, { refund }: { refund: boolean }): LoopContext {
  return { ...context, iteration: context.iteration - Number(refund) };
}

function finishItem(before: LoopContext, report: Report<"ITEM_FINISHED">): LoopContext {
  const { outcome, tally, fault } = report;
  const { itemId } = tally;
  const tallies = before.tallies.filter((other) => other.itemId !== itemId);
  // Whoever brings back an item that was set aside, or mends what halted the run, starts it afresh.
  if (outcome === "requeued" && fault === undefined) tallies.push(tally);
  else if (outcome !== "done") tallies.push({ ...tally, failures: 0, lastFailure: undefined });
  const flights = before.flights.filter((flight) => flight.itemId !== itemId);

  let context = { ...before, flights, tallies };
  if (outcome !== "requeued") {
    const [list, lastSignal] = LISTS[outcome];
    context = { ...context, [list]: [...context[list], itemId], lastSignal };
  }
  if (fault !== undefined) return withEnding(context, { kind: "error", error: fault });
  const pauses = outcome === "needs_human" && context.options.pauseOnNeedsHuman;
  return pauses ? withEnding(context, { kind: "question", itemId }) : context;
}

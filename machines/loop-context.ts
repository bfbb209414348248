import type { Spend } from "../schemas/agent.ts";
import type { RunOptions } from "../schemas/run-options.ts";
import type { AgentChoice, DispatchRequest, Flight } from "./dispatch.ts";
import type { Hold, Strikes } from "./holds.ts";
import type { Tally } from "./item-context.ts";
import type { Usage } from "./loop-effects.ts";
import { NO_SPEND } from "./spend.ts";

/** What is fixed when a run starts. */
export interface RunSetup {
  /** Also the run's id. */
  startedAt: string;
  branch: string;
  options: RunOptions;
  costIsEstimate: boolean;
  baseCommitHash: string | null;
  /** Items of an earlier run that still await their review. */
  unreviewed: string[];
}

/** Why the loop is stopping. */
export type Ending =
  | { kind: "finished" | "cancelled" }
  | { kind: "question"; itemId: string }
  | { kind: "limit_reached"; reason: string }
  | { kind: "weekly_limit" | "paused_usage_limit"; reason: string; sleepUntil?: string }
  | { kind: "error"; error: string };

export interface LoopContext extends RunSetup {
  /** Whether the checkout has been put on the run's branch. */
  opened: boolean;
  iteration: number;
  lastSignal: "clean" | "blocked" | "needs_human" | "error";
  completedItems: string[];
  blockedItems: string[];
  deferredItems: string[];
  needsHumanItems: string[];
  flights: Flight[];
  /** Of the items that have had attempts and are not done. */
  tallies: Tally[];
  spend: Spend;
  usage: Usage[];
  holds: Hold[];
  strikes: Strikes[];
  /** The hold that the loop is waiting out. */
  waitingFor?: Hold;
  review: {
    stage: "due" | "begun" | "failed" | "finished";
    failures: number;
    reviewer?: AgentChoice;
    findings?: { itemsCreated: number; summary: string };
  };
  ending?: Ending;
}

export function startRun(setup: RunSetup, tallies: Tally[] = []): LoopContext {
  return {
    ...setup,
    opened: false,
    iteration: 0,
    lastSignal: "clean",
    completedItems: [],
    blockedItems: [],
    deferredItems: [],
    needsHumanItems: [],
    flights: [],
    tallies,
    spend: NO_SPEND,
    usage: [],
    holds: [],
    strikes: [],
    waitingFor: undefined,
    review: { stage: "due", failures: 0 },
    ending: undefined,
  };
}

export function itemsToReview(context: LoopContext): string[] {
  if (context.options.review === "off" || context.review.stage === "finished") return [];
  return [...new Set([...context.unreviewed, ...context.completedItems])];
}

export function reviewIsPending({ review }: LoopContext): boolean {
  return review.stage === "begun" || review.stage === "failed";
}

/** Why the run may start no further attempt, if that is so. */
export function spentBudget(context: LoopContext): string | undefined {
  const { maxIterations } = context.options;
  return (
    spentMoney(context) ??
    (context.iteration >= maxIterations ? `Max iterations reached (${maxIterations})` : undefined)
  );
}

export function spentMoney({ spend: { costUsd = 0 }, options: { maxCost } }: LoopContext) {
  if (maxCost === undefined || costUsd < maxCost) return undefined;
  return `Max cost reached ($${costUsd.toFixed(2)} of $${maxCost})`;
}

export function dispatchRequest(context: LoopContext): DispatchRequest {
  const { options, flights, holds, review } = context;
  return {
    options,
    flights,
    holds,
    allowance: spentBudget(context) ? 0 : options.maxIterations - context.iteration,
    takesItems:
      options.review !== "alone" && !(options.review === "only" && review.stage === "finished"),
    wantsReview: review.stage !== "failed" && itemsToReview(context).length > 0,
  };
}

/** The first ending stands, unless a later one is an error or the user's own. */
export function withEnding(context: LoopContext, ending: Ending): LoopContext {
  const rank = (of: Ending | undefined) => (of ? ["cancelled", "error"].indexOf(of.kind) : -2);
  if (rank(ending) <= rank(context.ending)) return context;
  return { ...context, ending, lastSignal: ending.kind === "error" ? "error" : context.lastSignal };
}

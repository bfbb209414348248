import type { Spend } from "../../schemas/agent.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import type { ItemHistory } from "../item/item-context.ts";
import type { QueueSummary } from "../queue/messages.ts";
import { NO_SPEND } from "../spend.ts";
import type { Hold, Streak } from "./holds.ts";
import type { Dispatch } from "./dispatch.ts";
import type { Reviewed, Usage } from "./loop-effects.ts";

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

/** An item whose chart is running. */
export interface Active {
  itemId: string;
  /** Names its chart among the loop's children. */
  childId: string;
  /** Absent while it waits for a retry, or is queued in an eager run. */
  slot?: number;
  /** The money that its agent has been promised, while that runs. */
  maxCost?: number;
  buildsOn: string[];
  wantsRetry: boolean;
}

export interface LoopContext extends RunSetup {
  /** Whether the checkout has been put on the run's branch. */
  opened: boolean;
  iteration: number;
  lastSignal: "clean" | "blocked" | "needs_human" | "error";
  completedItems: string[];
  blockedItems: string[];
  deferredItems: string[];
  needsHumanItems: string[];
  active: Active[];
  /** Of the items that have had attempts and are not done. */
  histories: ItemHistory[];
  queue: QueueSummary;
  spend: Spend;
  usage: Usage[];
  holds: Hold[];
  streaks: Streak[];
  /** The providers that have worked in this run. */
  proven: string[];
  /** What was last decided about starting attempts. */
  dispatch?: Dispatch;
  review: {
    begun: boolean;
    failures: number;
    reviewed?: Reviewed;
    result?: "failed" | { itemsCreated: number; summary: string };
  };
  ending?: Ending;
}

export function initialContext(setup: RunSetup, histories: ItemHistory[] = []): LoopContext {
  return {
    ...setup,
    opened: false,
    iteration: 0,
    lastSignal: "clean",
    completedItems: [],
    blockedItems: [],
    deferredItems: [],
    needsHumanItems: [],
    active: [],
    histories,
    queue: { itemIds: [], trees: [] },
    spend: NO_SPEND,
    usage: [],
    holds: [],
    streaks: [],
    proven: [],
    dispatch: undefined,
    review: { begun: false, failures: 0 },
    ending: undefined,
  };
}

export function findingsOf({ review: { result } }: LoopContext) {
  return result === "failed" ? undefined : result;
}

export function itemsToReview(context: LoopContext): string[] {
  if (context.options.review === "off" || findingsOf(context)) return [];
  return [...new Set([...context.unreviewed, ...context.completedItems])];
}

type Budget = Pick<LoopContext, "options" | "iteration" | "spend">;

/** Why the run may start no further attempt, if that is so. */
export function spentBudget(budget: Budget, now: number): string | undefined {
  const { maxIterations } = budget.options;
  const iterations =
    budget.iteration >= maxIterations ? `Max iterations reached (${maxIterations})` : undefined;
  return spentAllowance(budget, now) ?? iterations;
}

/** The same without the iterations, which a review does not use. */
export function spentAllowance({ spend, options }: Budget, now: number): string | undefined {
  const { maxCost = Infinity, maxTokens = Infinity, until } = options;
  const { costUsd = 0, inputTokens, outputTokens } = spend;
  const tokens = inputTokens + outputTokens;
  if (costUsd >= maxCost) return `Max cost reached ($${costUsd.toFixed(2)} of $${maxCost})`;
  if (tokens >= maxTokens) return `Max tokens reached (${tokens} of ${maxTokens})`;
  return until !== undefined && now >= Date.parse(until)
    ? "No attempt starts after the time of --until"
    : undefined;
}

/** The first ending stands, unless a later one is an error or the user's own. */
export function ended(context: LoopContext, ending: Ending): Partial<LoopContext> {
  const rank = (of: Ending | undefined) => (of ? ["cancelled", "error"].indexOf(of.kind) : -2);
  if (rank(ending) <= rank(context.ending)) return {};
  return { ending, lastSignal: ending.kind === "error" ? "error" : context.lastSignal };
}

/** The lists of the items that wait for the user, without these. */
export function unlisted(
  { blockedItems, deferredItems, needsHumanItems }: LoopContext,
  itemIds: string[],
) {
  const without = (ids: string[]) => ids.filter((id) => !itemIds.includes(id));
  return {
    blockedItems: without(blockedItems),
    deferredItems: without(deferredItems),
    needsHumanItems: without(needsHumanItems),
  };
}

/** The list with this item's entry changed. */
export function changedActive(
  { active }: LoopContext,
  itemId: string | undefined,
  change: Partial<Active>,
): Active[] {
  return active.map((other) => (other.itemId === itemId ? { ...other, ...change } : other));
}

export function withHistory(
  { histories }: LoopContext,
  itemId: string,
  history?: ItemHistory,
): ItemHistory[] {
  return [...histories.filter((other) => other.itemId !== itemId), ...(history ? [history] : [])];
}

import type { RunFlags, RunOptions } from "../../../schemas/run-options.ts";
import type { LoopState } from "../../../schemas/state.ts";

/** One budget for all the runs of a watch. */
export type BudgetLeft = Pick<RunOptions, "maxIterations" | "maxCost" | "maxTokens" | "until">;

export function afterRun(budget: BudgetLeft, { iteration, spend }: LoopState): BudgetLeft {
  const { maxIterations, maxCost, maxTokens, until } = budget;
  const tokens = (spend?.inputTokens ?? 0) + (spend?.outputTokens ?? 0);
  return {
    maxIterations: maxIterations - iteration,
    maxCost: maxCost === undefined ? undefined : maxCost - (spend?.costUsd ?? 0),
    maxTokens: maxTokens === undefined ? undefined : maxTokens - tokens,
    until,
  };
}

/** The limits of the next run, or `undefined` if one of them is used up. */
export function limitsOf({
  maxIterations,
  maxCost,
  maxTokens,
  until,
}: BudgetLeft): RunFlags | undefined {
  const timeLeft = until === undefined ? undefined : Date.parse(until) - Date.now();
  const isSpent = [maxIterations, maxCost, maxTokens, timeLeft].some(
    (left) => left !== undefined && left <= 0,
  );
  return isSpent ? undefined : { iterations: maxIterations, maxCost, maxTokens };
}

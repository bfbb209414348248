import type { LimitWindow, UsageReading } from "../schemas/agent.ts";
import type { EventBody } from "../schemas/events.ts";
import type { RunOptions } from "../schemas/run-options.ts";
import type { Trouble } from "./failure.ts";
import type { ProviderReport } from "./item-reports.ts";

const BACKOFF_FACTOR = 4;
const LONGEST_BACKOFF_MS = 30 * 60_000;
export const LONGEST_SLEEP_MS = 24 * 3_600_000;

/** A provider starts no attempt before `until`. */
export interface Hold {
  provider: string;
  until: number;
  reason: string;
  /** Absent when the provider is failing rather than limited. */
  limit?: { window: LimitWindow; utilization: number; resetsAt?: string };
}

/** How often in a row a provider has failed, or been limited. */
export interface Strikes {
  provider: string;
  failures: number;
  limits: number;
  lastAt: number;
}

export interface Consequence {
  strikes?: Strikes;
  hold?: Hold;
  /** Why the run has to halt. */
  fault?: string;
}

/** What follows from a provider's trouble. */
export function consequenceOf(
  trouble: Trouble,
  { provider, startedAt, endedAt }: ProviderReport,
  before: Strikes | undefined,
  options: RunOptions,
): Consequence {
  if (trouble.kind === "account")
    return { fault: `${provider}: ${trouble.message}\n${trouble.fix}` };
  if (trouble.kind === "bad_request") {
    return {
      fault: `${provider} rejected the model: ${trouble.message}\nName one that it knows with --model, or ignore the items' models with --no-model.`,
    };
  }
  // Attempts that ran side by side met the same trouble, and count as one.
  const fresh = Number(before === undefined || startedAt >= before.lastAt);
  const { failures, limits } = before ?? { failures: 0, limits: 0 };
  const lastAt = before && !fresh ? before.lastAt : endedAt;
  const backOff = (strike: number, seconds = options.backoffSeconds) =>
    endedAt + Math.min(seconds * 1000 * BACKOFF_FACTOR ** (strike - 1), LONGEST_BACKOFF_MS);
  const reason = `${provider}: ${trouble.message}`;

  if (trouble.kind === "usage_limit") {
    const { window, resetsAt } = trouble;
    const strikes = { provider, failures: 0, limits: Math.max(limits + fresh, 1), lastAt };
    const reset = timeOf(resetsAt);
    const believed = strikes.limits === 1 && reset > endedAt;
    const until = believed ? reset : Math.max(reset, backOff(strikes.limits));
    const limit = { window, utilization: 100, resetsAt };
    return { strikes, hold: { provider, until, reason, limit } };
  }

  const strikes = { provider, failures: Math.max(failures + fresh, 1), limits, lastAt };
  if (strikes.failures >= options.circuitBreakerThreshold) {
    return {
      strikes,
      fault: `Circuit breaker: ${provider} failed ${strikes.failures} times in a row without doing any work: ${trouble.message}\nNo item was charged. Check the agent with: rauf doctor`,
    };
  }
  // An outage passes with time. An unknown failure is more often a wrong set-up, and is shown soon.
  const until =
    trouble.kind === "transient"
      ? Math.max(backOff(strikes.failures), timeOf(trouble.retryAt))
      : backOff(strikes.failures, options.backoffSeconds / 10);
  return { strikes, hold: { provider, until, reason } };
}

/** The holds for windows that are used up, or used as far as `--max-usage` allows. */
export function usageHolds(
  provider: string,
  readings: UsageReading[],
  options: RunOptions,
  now: number,
): Hold[] {
  return readings
    .filter(({ utilization }) => utilization >= (options.maxUsage ?? 100))
    .map((limit) => ({
      provider,
      until: limit.resetsAt === undefined ? now + LONGEST_BACKOFF_MS : timeOf(limit.resetsAt),
      reason: `${provider} has used ${Math.round(limit.utilization)}% of its ${limit.window} window.`,
      limit,
    }))
    .filter((hold) => hold.until > now);
}

/** One hold per provider: the longest. */
export function withHold(holds: Hold[], hold: Hold): Hold[] {
  const present = holds.find(({ provider }) => provider === hold.provider);
  if (present && present.until >= hold.until) return holds;
  return [...holds.filter((other) => other !== present), hold];
}

export function holdEvent({ provider, until, reason, limit }: Hold): EventBody {
  if (!limit) {
    const message = `${reason} (no item is charged; trying again at ${new Date(until).toISOString()})`;
    return { type: "notice", level: "warning", message };
  }
  const { window: limitType, utilization, resetsAt } = limit;
  return { type: "usage_limit_hit", limitType, utilization, provider, resetsAt };
}

export function clearedEvents(holds: Hold[]): EventBody[] {
  return holds.flatMap(({ provider, limit }) =>
    limit ? [{ type: "usage_limit_cleared", limitType: limit.window, provider }] : [],
  );
}

function timeOf(timestamp: string | undefined): number {
  return Date.parse(timestamp ?? "") || 0;
}

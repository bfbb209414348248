import type { LimitWindow, UsageReading } from "../../schemas/agent.ts";
import type { EventBody } from "../../schemas/events.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import type { ProviderError } from "../item/item-context.ts";

const BACKOFF_FACTOR = 4;
const LONGEST_BACKOFF_MS = 5 * 60_000;
/** A limit that names no reset lasts for hours. */
const LONGEST_LIMIT_BACKOFF_MS = 30 * 60_000;

/** A provider starts no attempt before `until`. */
export interface Hold {
  provider: string;
  until: number;
  reason: string;
  /** Absent when the provider is failing rather than limited. */
  limit?: { window: LimitWindow; utilization: number; resetsAt?: string };
  outageBegins?: boolean;
}

/** The errors of one kind that a provider has had in a row. */
export interface Streak {
  provider: string;
  kind: "limit" | "outage" | "other";
  count: number;
  firstAt: number;
  lastAt: number;
}

interface ProviderRecord {
  streaks: Streak[];
  /** The providers that have worked in this run. */
  proven: string[];
}

/** The streak that an error makes. */
export function streakOf({ streaks, proven }: ProviderRecord, failed: ProviderError): Streak {
  const { provider, error, startedAt, endedAt } = failed;
  // A server that has never answered is more likely a wrong address than an outage.
  const isOutage = error.kind === "transient" && (!error.unreachable || proven.includes(provider));
  const kind = error.kind === "usage_limit" ? "limit" : isOutage ? "outage" : "other";
  const before = streaks.find((streak) => streak.provider === provider && streak.kind === kind);
  if (!before) return { provider, kind, count: 1, firstAt: endedAt, lastAt: endedAt };
  // Attempts that ran side by side met the same error, and count as one.
  return startedAt < before.lastAt
    ? before
    : { ...before, count: before.count + 1, lastAt: endedAt };
}

/** How long an error keeps its provider from starting attempts. */
export function holdAfter(
  { provider, error, endedAt }: ProviderError,
  { kind, count }: Streak,
  options: RunOptions,
): Hold {
  const reason = `${provider}: ${error.message}`;
  const backOff = (seconds: number, longest = LONGEST_BACKOFF_MS) =>
    endedAt + Math.min(seconds * 1000 * BACKOFF_FACTOR ** (count - 1), longest);

  if (error.kind === "usage_limit") {
    const { window, resetsAt } = error;
    const reset = timeOf(resetsAt);
    const isBelieved = count === 1 && reset > endedAt;
    const until = isBelieved
      ? reset
      : Math.max(reset, backOff(options.backoffSeconds, LONGEST_LIMIT_BACKOFF_MS));
    return { provider, until, reason, limit: { window, utilization: 100, resetsAt } };
  }
  // An outage passes with time. Any other error is more often a wrong set-up, and is shown soon.
  if (kind === "other") return { provider, until: backOff(options.backoffSeconds / 10), reason };
  const named =
    error.kind === "transient" ? Math.min(timeOf(error.retryAt), endedAt + LONGEST_BACKOFF_MS) : 0;
  return {
    provider,
    until: Math.max(backOff(options.backoffSeconds), named),
    reason,
    outageBegins: count === 1,
  };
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
      until: limit.resetsAt === undefined ? now + LONGEST_LIMIT_BACKOFF_MS : timeOf(limit.resetsAt),
      reason: `${provider} has used ${Math.round(limit.utilization)}% of its ${limit.window} window.`,
      limit,
    }))
    .filter((hold) => hold.until > now);
}

/** One hold per provider: the longest. */
export function withHold(holds: Hold[], hold: Hold): Hold[] {
  const present = holds.find(({ provider }) => provider === hold.provider);
  if (present && present.until >= hold.until) return holds;
  const outageBegins = hold.outageBegins && !present?.outageBegins;
  return [
    ...holds.filter((other) => other !== present),
    present ? { ...hold, outageBegins } : hold,
  ];
}

export function holdEvent({ provider, until, reason, limit, outageBegins }: Hold): EventBody {
  if (!limit) {
    return {
      type: "backoff_start",
      provider,
      reason,
      until: new Date(until).toISOString(),
      outageBegins: outageBegins || undefined,
    };
  }
  const { window: limitType, utilization, resetsAt } = limit;
  return { type: "usage_limit_hit", limitType, utilization, provider, resetsAt };
}

function timeOf(timestamp: string | undefined): number {
  return Date.parse(timestamp ?? "") || 0;
}

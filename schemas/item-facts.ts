import type { Item } from "./backlog.ts";
import type { BacklogSummary } from "./status.ts";

export function dependenciesOf(item: Item): string[] {
  return item.dependsOn ?? item.dependencies ?? [];
}

/** The agent that an item, or a marker's options, asks for under either of its two names. */
export function providerOf(holder: { provider?: string; agent?: string }): string | undefined {
  return holder.provider ?? holder.agent;
}

export function awaitsHuman(item: Item): boolean {
  return item.status === "blocked" && item.needsHuman === true;
}

export function isDeferred(item: Item): boolean {
  return item.status === "blocked" && item.deferred === true && item.needsHuman !== true;
}

/** A human has taken its change off the branch. */
export function isRejected(item: Item): boolean {
  return item.status === "blocked" && item.rejected === true;
}

/** The feedback on the item's newest commit. Any before it has been acted on. */
export function openRework({ rework = [] }: Item): NonNullable<Item["rework"]> {
  return rework.filter(({ commit }) => commit === rework.at(-1)?.commit);
}

export function summarize(items: Item[]): BacklogSummary {
  const count = (status: Item["status"]) => items.filter((item) => item.status === status).length;
  return {
    pending: count("pending"),
    inProgress: count("in_progress"),
    blocked: count("blocked"),
    needsHuman: items.filter(awaitsHuman).length,
    deferred: items.filter(isDeferred).length,
    ...(items.some(isRejected) && { rejected: items.filter(isRejected).length }),
    done: count("done"),
    total: items.length,
  };
}

/** The blocked items that await no answer, are not deferred, and were not rejected. */
export function failedCount({
  blocked,
  needsHuman,
  deferred,
  rejected = 0,
}: BacklogSummary): number {
  return blocked - needsHuman - deferred - rejected;
}

/** When the first of these items was done, or `Infinity` if none says. */
export function firstCompletion(items: Item[]): number {
  const times = items.map(({ completedAt }) => Date.parse(completedAt ?? "") || Infinity);
  return times.reduce((first, time) => Math.min(first, time), Infinity);
}

import type { RunOptions } from "../../schemas/run-options.ts";
import type { Failure } from "../item/failure.ts";
import type { Joining, QueueSummary, RedBase, Stacked } from "./messages.ts";

export interface Entry extends Joining {
  /** `held` waits for an item that is not in the queue: a dependency, or one that resolves a conflict. */
  stage: "held" | "unstacked" | "stacked" | "verifying" | "passed" | "failed" | "landing";
  stacked?: Stacked;
  /** The commit of the entry that it was stacked on. At the front there is none. */
  after?: string;
  conflicts: string[];
  failure?: Failure;
  /** Another verify ran during its own. */
  hadCompany?: boolean;
  baseChecked?: boolean;
}

export type QueueOptions = Pick<RunOptions, "parallel" | "eager" | "verifyJobs">;

export interface QueueContext {
  options: QueueOptions;
  entries: Entry[];
  /** The last items to have landed. */
  landed: { itemId: string; commit: string }[];
  /** How many trees from the front may be verified, or built on. */
  depth: number;
  /** Whether verifies can run side by side. One that failed in company is `suspect` until it has run alone. */
  sharing: "unknown" | "safe" | "take_turns" | { suspect: string };
  passedInCompany: boolean;
  base: "unknown" | "green" | RedBase;
  /** The items that are resolving conflicts, and in which files. */
  resolving: { itemId: string; files: string[] }[];
  /** What the loop was last told. */
  told: QueueSummary;
}

export function emptyQueue({ parallel, eager, verifyJobs }: QueueOptions): QueueContext {
  const options = { parallel, eager, verifyJobs };
  const unknown = { sharing: "unknown", passedInCompany: false, base: "unknown" } as const;
  const told = { itemIds: [], trees: [] };
  return {
    options,
    entries: [],
    landed: [],
    depth: fullDepth(options),
    ...unknown,
    resolving: [],
    told,
  };
}

/** As many items as can be in the queue at once. Eager ones are there without a slot. */
export function fullDepth({ parallel, eager }: QueueOptions): number {
  return eager ? 2 * parallel + 1 : parallel;
}

export function changed(entries: Entry[], itemId: string, change: Partial<Entry>): Entry[] {
  return entries.map((entry) => (entry.itemId === itemId ? { ...entry, ...change } : entry));
}

export function verifying({ entries }: QueueContext): Entry[] {
  return entries.filter(({ stage }) => stage === "verifying");
}

/** The entries that are expected to land. Each is stacked on the one before. */
export function chainOf({ entries }: QueueContext): Entry[] {
  return entries.filter(({ stage }) => stage !== "held" && stage !== "failed");
}

export function nextToVerify(context: QueueContext): Entry | undefined {
  return chainOf(context)
    .slice(0, context.depth)
    .find(({ stage }) => stage === "stacked");
}

export function summaryOf(context: QueueContext): QueueSummary {
  const { base, options, entries, depth } = context;
  const redBase = typeof base === "object" ? { redBase: base } : {};
  if (!options.eager) return { itemIds: [], trees: [], ...redBase };
  const trees = chainOf(context)
    .slice(0, depth)
    .flatMap(({ itemId, stacked }) => (stacked ? [{ itemId, commit: stacked.commit }] : []));
  return { itemIds: entries.map(({ itemId }) => itemId), trees, ...redBase };
}

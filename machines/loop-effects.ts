import type { UsageReading } from "../schemas/agent.ts";
import type { AgentChoice, Dispatch, DispatchRequest } from "./dispatch.ts";
import type { Effect } from "./effect.ts";
import type { AgentRun } from "./item-effects.ts";

/** The latest that an agent has said about its subscription. */
export interface Usage {
  provider: string;
  readings: UsageReading[];
}

export interface ReviewRequest extends AgentChoice {
  itemIds: string[];
  since: string | null;
  /** The `reviewBatch` of the items that it adds. A batch is never added twice. */
  batch: string;
}

export interface Reviewed {
  kind: "reviewed";
  /** Absent if an interrupted pass had already added its items. */
  run?: AgentRun;
  findings?: { itemsCreated: number; summary: string };
  /** Why there are no findings. */
  problem?: string;
}

export interface LoopEffects {
  /** Clears up after a crash, moves to the run's branch and commits rauf's own files. */
  open: Effect<undefined, { kind: "opened"; head: string }>;
  usageCheck: Effect<{ streamed: Usage[] }, { kind: "usage"; usage: Usage[]; now: number }>;
  select: Effect<DispatchRequest, Dispatch>;
  /** Ends at a time on the wall clock, or never. */
  wait: Effect<{ until?: number }, { kind: "woke" }>;
  /** The same, with the backlog committed first so that the tree is clean. */
  sleep: Effect<{ until?: number }, { kind: "woke" }>;
  review: Effect<ReviewRequest, Reviewed>;
  /** Leaves a clean tree, and counts the items that await a human. */
  close: Effect<undefined, { kind: "closed"; questions: number }>;
}

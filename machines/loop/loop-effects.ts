import type { ReviewFindings, UsageReading } from "../../schemas/agent.ts";
import type { Effect } from "../effect.ts";
import type { AgentChoice, AgentRun } from "../item/item-effects.ts";
import type { Dispatch, DispatchRequest } from "./dispatch.ts";

/** The latest that an agent has said about its subscription. */
export interface Usage {
  provider: string;
  readings: UsageReading[];
}

export interface ReviewRequest extends AgentChoice {
  itemIds: string[];
  since: string | null;
  maxCost?: number;
  /** The `reviewBatch` of the items that it adds. A batch is never added twice. */
  batch: string;
}

export interface Reviewed {
  /** Absent if an interrupted review had already added its items. */
  run?: AgentRun;
  findings?: ReviewFindings;
  /** What is wrong with the agent's answer. */
  complaint?: string;
}

export interface Opened {
  head: string;
  /** The items whose landing a crash had cut short, with no chart left to complete it. */
  landed: string[];
}

export interface LoopEffects {
  /** Clears up after a crash, moves to the run's branch and commits rauf's own files. */
  open: Effect<undefined, Opened>;
  usageCheck: Effect<{ streamed: Usage[] }, { usage: Usage[]; now: number }>;
  select: Effect<DispatchRequest, Dispatch>;
  /** Ends at a time on the wall clock, or never. */
  wait: Effect<{ until?: number }, undefined>;
  /** The same, with the backlog committed first so that the checkout is clean. */
  sleep: Effect<{ until?: number }, undefined>;
  review: Effect<ReviewRequest, Reviewed>;
  addFindings: Effect<
    { findings: ReviewFindings; batch: string },
    { itemsCreated: number; summary: string }
  >;
  /** Leaves a clean checkout, and counts the items that await a human. */
  close: Effect<undefined, { questions: number }>;
}

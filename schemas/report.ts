import type { Spend } from "./agent.ts";
import type { DerivedStatus } from "./status.ts";

/** `stuck` is pending behind an item that is blocked or missing. `deferred` is one the runner gave up on. */
export type ItemStanding =
  | "done"
  | "in_progress"
  | "needs_human"
  | "blocked"
  | "deferred"
  | "rejected"
  | "stuck"
  | "pending";

/** What the event logs say about an item, over all runs. */
export interface ItemEffort extends Partial<Spend> {
  /** The turns of an agent, also those that were cut short. */
  attempts: number;
  /** The remote workers that ran its agents and verifies. */
  workers?: string[];
  /** The time in flight, without waits. With `endUnknown`, a runner died and it may have been more. */
  durationMs: number;
  endUnknown?: boolean;
  /** The last result. `unchecked` is done with no verify command. */
  verify?: "passed" | "failed" | "unchecked";
  commitSha?: string;
  filesChanged?: number;
  summary?: string;
  /** What the checks want a human to know. */
  notes?: string[];
}

/** An item that no kept log speaks of has no `attempts`, nor any other effort. */
export interface ItemReport extends Partial<ItemEffort> {
  id: string;
  title: string;
  outcome: ItemStanding;
  /** What its commits change, without rauf's own files. */
  files?: string[];
  /** Its commits before `commitSha`, or before it was reopened. Oldest first. */
  earlierCommits?: string[];
  /** What it was last asked to rework. */
  feedback?: string[];
  /** Why it is not done. For `needs_human`, the question. */
  reason?: string;
  parkedRef?: string;
  /** The command that continues it. */
  next?: string;
}

/** The output of `rauf report --json`. */
export interface Report {
  project: string;
  status: DerivedStatus;
  /** Why the last run stopped short, if a limit or an error stopped it. */
  stoppedBecause?: string;
  /** Of the runs that were read, review passes included. */
  totals: Spend & { runs: number; durationMs: number; endUnknown?: boolean };
  review?: { itemsCreated?: number; summary: string; failed: boolean };
  items: ItemReport[];
  /** How many items are left out, since they were done before this branch began. */
  doneBefore?: number;
  next: { what: string; command: string }[];
}

import type { AgentResult } from "../../schemas/agent.ts";
import type { Work } from "../../schemas/work.ts";
import type { Effect } from "../effect.ts";
import type { Stacked, VerifyOrder } from "../queue/messages.ts";
import type { Failure } from "./failure.ts";

export interface AgentChoice {
  provider: string;
  model?: string;
  effort?: string;
}

/** The loop's leave for one attempt. */
export interface Assignment extends AgentChoice {
  itemId: string;
  title: string;
  priority: number;
  slot: number;
  /** Its share of the run's cost limit. */
  maxCost?: number;
  /** A commit of the merge queue to start from, in place of the branch's head. */
  onto?: string;
  /** Its dependencies that have not landed yet. */
  buildsOn: string[];
  at: number;
}

/** An agent finds its conversation only from the folder in which it had it. */
export interface Conversation {
  id: string;
  provider: string;
  slot: number;
  /** A checksum of what the item asked then. */
  wording: string;
}

/** Where an attempt begins: a commit, with the item's earlier edits on top if it has any. */
export interface Start {
  base: string;
  work?: Work;
  /** The item as the agent will read it. */
  wording: Work["wording"];
}

export interface Attempt extends Assignment {
  start: Start;
  lastFailure?: Failure;
  conversation?: Conversation;
}

export interface AgentRun {
  result: AgentResult;
  startedAt: number;
  endedAt: number;
  conversation?: Conversation;
  /** A worker has the workspace, so it captures the files as soon as its agent ends. */
  left?: { work: Work; edited: boolean; problems: string[] };
}

export interface Captured {
  work: Work;
  /** Whether this attempt changed anything. */
  edited: boolean;
  /** Why the work cannot be called done as it was left. */
  failure?: Failure;
}

/** Files whose change may be what makes verify pass, and what was done to them. */
export interface WeakenedTests {
  files: string[];
  facts: string;
}

export interface Inspection {
  failure?: Failure;
  notes: string[];
  weakened?: WeakenedTests;
}

/** `commit` is the queued one, unless a hook or verify has changed its tree. */
export type Passed = Stacked & { kind: "passed"; message: string; notes: string[] };
export type Failed = { kind: "failed"; failure: Failure };
/** The work is finished, and only the user can clear its way. */
export type Obstructed = { kind: "obstructed"; reason: string };
export type VerifyResult = Passed | Failed | Obstructed;

export interface Landed {
  kind: "landed";
  commitSha: string;
  filesChanged: number;
  doneCount: number;
  totalCount: number;
  at: number;
}

/** How an item ends without landing. */
export interface Outcome {
  kind: "blocked" | "needs_human" | "deferred" | "requeued";
  reason: string;
  /** The work is finished, so the next attempt can verify it without an agent. */
  keepsClaim?: boolean;
  askedAbout?: string[];
}

export interface ItemEffects {
  /** Marks the item as in progress, and carries its earlier edits onto the newest commit. */
  prepare: Effect<
    Assignment & { isRetry: boolean },
    Start | { withdrawn: true } | { refusal: string }
  >;
  /** Readies a workspace, and runs the agent in it. */
  execute: Effect<Attempt, AgentRun>;
  /** Turns the files that the agent left into a tree with a ref. */
  capture: Effect<Attempt & Pick<AgentRun, "left"> & { claim?: Work["claim"] }, Captured>;
  /** Asks the agent something trivial, to learn whether the account works. */
  probe: Effect<Assignment, AgentRun>;
  inspect: Effect<{ itemId: string; work: Work }, Inspection>;
  verify: Effect<
    VerifyOrder & { itemId: string; work: Work; weakened?: WeakenedTests },
    VerifyResult
  >;
  /** `stale` means that the branch has moved, so the tree that passed is not the one that would land. */
  land: Effect<
    { itemId: string; work: Work; passed: Passed },
    Landed | Failed | Obstructed | { kind: "stale" }
  >;
  /** Saves what an interrupted item has left in its workspace, or finishes its landing. */
  recover: Effect<{ itemId: string }, Landed | { kind: "saved" }>;
  /** Writes the outcome into the backlog. */
  park: Effect<{ itemId: string; outcome: Outcome }, { at: number }>;
}

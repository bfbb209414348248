import type { AgentResult } from "../schemas/agent.ts";
import type { Effect } from "./effect.ts";
import type { Failure } from "./failure.ts";

/** An item and the slot that it works in. */
export interface Job {
  itemId: string;
  slot: number;
}

/** The agent's word that the item is done. */
export interface Claim {
  summary?: string;
}

/** How an item leaves its slot without landing. */
export interface Verdict {
  kind: "blocked" | "needs_human" | "deferred" | "requeued";
  reason: string;
  /** The work is finished, so the next attempt can verify it without an agent. */
  keepsClaim?: boolean;
}

export interface AgentRun {
  kind: "exited";
  result: AgentResult;
  startedAt: number;
  endedAt: number;
}

export interface Landed {
  kind: "landed";
  commitSha: string;
  filesChanged: number;
  doneCount: number;
  totalCount: number;
  at: number;
}

export type Failed = { kind: "failed"; failure: Failure };
/** The work is finished, and only the user can clear its way. */
export type Obstructed = { kind: "obstructed"; reason: string };
/** An item ahead did not land, or the branch has moved: the tree is not the one that would land. */
type Stale = { kind: "stale" };
/** Verify or a hook changed tracked files. */
type Changed = { kind: "changed" };
type Ok = { kind: "ok" };

export interface ItemEffects {
  /** Puts the slot on the branch's head, with the item's earlier edits on top. */
  prepare: Effect<Job, { kind: "prepared"; claim?: Claim } | { kind: "withdrawn" }>;
  providerExecute: Effect<
    Job & { provider: string; model?: string; lastFailure?: Failure },
    AgentRun
  >;
  /** Turns whatever the agent did into one tree. */
  stage: Effect<Job & { claim?: Claim }, { kind: "staged"; edited: boolean; failure?: Failure }>;
  /** Joins the merge queue, on top of the items ahead. */
  enqueue: Effect<Job, { kind: "stacked"; ahead: number } | Failed>;
  verify: Effect<Job & { again: boolean }, Ok | Failed | Changed | Stale>;
  /** A pass or a failure only counts once the items ahead have landed. */
  awaitTurn: Effect<Job, Ok | Stale>;
  land: Effect<Job, Landed | Failed | Changed | Stale | Obstructed>;
  /** Asks git whether an interrupted item has landed. */
  recover: Effect<Job, Landed | Ok>;
  park: Effect<Job & { verdict: Verdict }, Ok>;
  verifyBaseline: Effect<Job, Ok | { kind: "broken"; error: string }>;
  /** Writes the verdict into the backlog. */
  release: Effect<Job & { verdict: Verdict }, { kind: "released"; at: number }>;
}

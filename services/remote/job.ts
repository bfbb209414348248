// What a run and a worker say to each other.
import type { VerifyResult } from "../../machines/item/item-effects.ts";
import type { AgentActivity, AgentResult } from "../../schemas/agent.ts";
import type { EventBody } from "../../schemas/events.ts";
import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import type { AgentRequest } from "../agent/run-agent.ts";
import type { Capture } from "../attempt/capture.ts";
import type { AgentsCopy } from "../attempt/open-workspace.ts";
import type { VerifyJob } from "../attempt/verify-commit.ts";
import type { AttemptRecord } from "../store/attempt-record.ts";

/** Each has a task queue of its own. */
export const JOB_KINDS = ["attempts", "verifies"] as const;
export type JobKind = (typeof JOB_KINDS)[number];

export interface AttemptTask {
  kind: "attempts";
  provider: string;
  /** Its `specs` are relative to the project. */
  copy: AgentsCopy;
  request: Pick<AgentRequest, "prompt" | "model" | "effort" | "maxCost" | "env" | "timeoutMs">;
  /** Without one, what the agent does to the files is not captured. */
  record?: AttemptRecord;
}

export interface VerifyTask {
  kind: "verifies";
  job: VerifyJob;
  /** The run's checkout has commit hooks, so the worker's clone must have them too. */
  needsHooks: boolean;
}

export type Task = AttemptTask | VerifyTask;

export interface Job {
  backlog: AttemptRecord["backlog"];
  marker: Marker;
  options: Pick<RunOptions, "provider" | "sandbox" | "verifyTimeoutMinutes">;
  task: Task;
}

export interface JobResult {
  agent?: AgentResult;
  capture?: Capture;
  verified?: VerifyResult;
  /** Why a base that fails verify on the worker may pass elsewhere. */
  advice?: string[];
  /** What would have halted a local run. */
  error?: string;
}

export interface Reply extends JobResult {
  progress: Progress;
  events: EventBody[];
  /** By file name. */
  transcripts: Record<string, string>;
}

/** A heartbeat. Temporal stores it, so it holds nothing that an agent or a command has written. */
export interface Progress {
  /** Differs each time that a worker takes the job. */
  id: string;
  worker: string;
  /** The workspace is ready, and the agent or the verify command has started. */
  began: boolean;
  /** How often the agent has written something. */
  outputs: number;
  /** How many other things the agent has done, and the last of them. */
  count: number;
  recent: AgentActivity[];
}

import * as z from "zod";
import { itemTypeSchema, prioritySchema } from "./backlog.ts";

export const reviewPayloadSchema = z.object({
  items: z.array(
    z.object({
      type: itemTypeSchema,
      priority: prioritySchema,
      title: z.string().min(1),
      description: z.string(),
      acceptanceCriteria: z.array(z.string()).min(1),
    }),
  ),
  summary: z.string(),
});

/** The last signal line of the main agent's own text. */
export type Signal =
  | { kind: "done"; summary?: string }
  | { kind: "blocked" | "needs_human"; reason: string }
  | { kind: "review"; json: string }
  | { kind: "none" };

/** The contract knows two windows: any limit that lasts for days counts as `7d`. */
export type LimitWindow = "5h" | "7d";

/** Why the provider, rather than the work, ended an attempt. `message` is the agent's own text. */
export type AgentFailure =
  | { kind: "usage_limit"; message: string; window: LimitWindow; resetsAt?: string }
  /** An outage or a throttle. `unreachable` is a server that did not answer at all. */
  | { kind: "transient"; message: string; retryAt?: string; unreachable?: boolean }
  | { kind: "account"; message: string; fix: string }
  | { kind: "bad_request"; message: string; cause: BadRequestCause }
  /** An API error of no known kind. It may be the item's or the account's. */
  | { kind: "unknown"; message: string };

/**
 * `prompt` is a full context, `refused` a refusal or a content filter, `budget` the attempt's cost
 * cap, and `conversation` one that could not be continued.
 */
export type BadRequestCause = "model" | "prompt" | "refused" | "budget" | "conversation";

/** How much of a subscription's window is used, in percent. */
export interface UsageReading {
  window: LimitWindow;
  utilization: number;
  resetsAt?: string;
}

export const spendSchema = z.object({
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().optional(),
});

export type Spend = z.infer<typeof spendSchema>;

/** What a running agent is seen to do. Token counts are totals for the attempt so far. */
export type AgentActivity =
  | { kind: "tool"; phase: "start" | "end"; name: string; detail?: string }
  | { kind: "tokens"; inputTokens: number; outputTokens: number }
  | { kind: "progress"; progressType: "tool_use" | "thinking" | "text" | "error"; detail: string }
  | { kind: "output" };

/** How one start of an agent ended. All text in it is bounded and free of known secrets. */
export interface AgentResult {
  exitCode: number;
  timedOut: boolean;
  durationMs: number;
  signal: Signal;
  /** Absent when the provider saw nothing wrong, or nothing that it recognises. */
  failure?: AgentFailure;
  /** The failure was read from stderr, where the agent's tools may have printed it. */
  failureIsGuessed?: true;
  /** The end of the main agent's own text. */
  textTail: string;
  /** The end of the agent's error text: unrecognised errors in its stream, then stderr. */
  errorTail: string;
  /** How many processes the agent left running. They have been ended. */
  leftRunning: number;
  spend: Spend;
  usage: UsageReading[];
  /** Lets a later start in the same folder continue the conversation. Only the latest one is valid. */
  conversationId?: string;
}

/** One thing that an agent said or did, the same for every provider. A transcript has one a line. */
export const transcriptEntrySchema = z.object({
  at: z.string(),
  kind: z.enum(["text", "thinking", "tool", "tool_output", "error", "stderr", "note"]),
  /** The tool's name, for `tool` and `tool_output`. */
  name: z.string().optional(),
  text: z.string(),
});

/** A transcript's first line. */
export const transcriptHeaderSchema = z.object({
  startedAt: z.string(),
  provider: z.string(),
  model: z.string().optional(),
});

export type TranscriptEntry = z.infer<typeof transcriptEntrySchema>;
export type TranscriptHeader = z.infer<typeof transcriptHeaderSchema>;

/** What an agent said and did in one attempt. */
export interface Transcript extends TranscriptHeader {
  file: string;
  entries: TranscriptEntry[];
}

export type ReviewFindings = z.infer<typeof reviewPayloadSchema>;

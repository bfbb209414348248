import * as z from "zod";
import { spendSchema } from "./agent.ts";

export const EVENTS_SCHEMA_VERSION = "1";

const itemId = z.string();
/** The review's events have the `itemId` "review", which an item may have too. */
const agentOf = { itemId, review: z.boolean().optional() };
const worker = z.string().optional();
const limitType = z.enum(["5h", "7d"]);
const tails = { stdoutTail: z.string().optional(), stderrTail: z.string().optional() };

function event<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.object({ type: z.literal(type), ...shape });
}

export const eventBodySchema = z.discriminatedUnion("type", [
  event("loop_started", {
    maxIterations: z.int(),
    model: z.string().optional(),
    provider: z.string().optional(),
    branch: z.string().optional(),
    parallel: z.int().optional(),
    restored: z.boolean().optional(),
    eager: z.boolean().optional(),
    sandbox: z.object({ active: z.boolean(), message: z.string() }).optional(),
  }),
  event("iteration_start", { iteration: z.int(), maxIterations: z.int() }),
  event("item_selected", {
    itemId,
    title: z.string(),
    priority: z.int(),
    slot: z.int().optional(),
    attempt: z.int().optional(),
    /** Its dependencies that have not landed yet. */
    buildsOn: z.array(itemId).optional(),
  }),
  event("llm_spawned", {
    ...agentOf,
    provider: z.string(),
    model: z.string().optional(),
    timeoutMinutes: z.number(),
    policy: z.string().optional(),
    /** It continues the conversation of an earlier attempt. */
    continued: z.boolean().optional(),
    worker,
  }),
  event("llm_exited", {
    ...agentOf,
    provider: z.string(),
    exitCode: z.int(),
    timedOut: z.boolean(),
    durationMs: z.number(),
    ...spendSchema.partial().shape,
  }),
  /** A tiny prompt has tested the account, after an error on this item. */
  event("probe_finished", { itemId, provider: z.string(), ...spendSchema.shape }),
  event("signal_parsed", {
    ...agentOf,
    signal: z.enum(["done", "blocked", "needs_human", "review", "none"]),
    reason: z.string().optional(),
  }),
  event("verify_started", {
    itemId,
    command: z.string(),
    baseline: z.boolean().optional(),
    worker,
  }),
  event("verify_finished", {
    itemId,
    passed: z.boolean(),
    durationMs: z.number(),
    outputTail: z.string(),
    baseline: z.boolean().optional(),
  }),
  event("item_completed", {
    itemId,
    title: z.string(),
    commitSha: z.string().optional(),
    filesChanged: z.int().optional(),
    durationMs: z.number().optional(),
    attempt: z.int().optional(),
    doneCount: z.int().optional(),
    totalCount: z.int().optional(),
    summary: z.string().optional(),
    verified: z.boolean().optional(),
    /** What the checks want a human to know. */
    notes: z.array(z.string()).optional(),
    ...spendSchema.partial().shape,
  }),
  event("item_blocked", { itemId, reason: z.string(), deferred: z.boolean().optional(), ...tails }),
  event("item_retried", {
    itemId,
    attempt: z.int(),
    maxRetries: z.int(),
    /** The attempts that count towards `maxRetries`. A conflict and a new wording do not. */
    failures: z.int().optional(),
    conflict: z.boolean().optional(),
    reworded: z.boolean().optional(),
    reason: z.string().optional(),
    ...tails,
  }),
  event("item_requeued", { itemId, reason: z.string() }),
  event("item_parked", { itemId, ref: z.string(), files: z.string().optional() }),
  event("needs_human", { itemId, reason: z.string() }),
  event("loop_paused", { reason: z.literal("needs_human"), itemId }),
  event("usage_limit_hit", {
    limitType,
    utilization: z.number(),
    provider: z.string().optional(),
    resetsAt: z.string().optional(),
  }),
  event("usage_limit_cleared", { limitType, provider: z.string().optional() }),
  event("backoff_start", {
    provider: z.string(),
    reason: z.string(),
    until: z.string(),
    /** It is the first wait of an outage. */
    outageBegins: z.boolean().optional(),
  }),
  event("sleep_start", { sleepUntil: z.string(), reason: z.string() }),
  event("sleep_end", {}),
  event("loop_completed", {
    completedCount: z.int(),
    blockedCount: z.int(),
    needsHumanCount: z.int().optional(),
    /** For clients that know only the contract's endings. `loop_limited` follows. */
    limited: z.boolean().optional(),
  }),
  event("loop_limited", {
    status: z.enum(["limit_reached", "weekly_limit", "paused_usage_limit"]),
    reason: z.string(),
    sleepUntil: z.string().optional(),
  }),
  event("loop_error", { error: z.string() }),
  event("loop_cancelled", {}),
  event("review_started", { completedItemIds: z.array(itemId) }),
  event("review_completed", { itemsCreated: z.int(), summary: z.string() }),
  event("review_failed", { reason: z.string() }),
  event("llm_tool_activity", {
    ...agentOf,
    toolName: z.string(),
    phase: z.enum(["start", "end"]),
    detail: z.string().optional(),
  }),
  event("llm_token_update", { ...agentOf, inputTokens: z.number(), outputTokens: z.number() }),
  event("llm_progress", {
    ...agentOf,
    progressType: z.enum(["tool_use", "thinking", "text", "error"]),
    detail: z.string(),
  }),
  event("llm_stuck_warning", { ...agentOf, silentMs: z.number() }),
  event("notice", {
    level: z.enum(["info", "warning"]),
    message: z.string(),
    itemId: itemId.optional(),
  }),
  event("state_changed", {
    machine: z.enum(["loop", "item", "queue"]),
    /** A state's path in its chart, such as `running.dispatching`. Empty when an item begins. */
    from: z.string(),
    to: z.string(),
    trigger: z.string(),
    itemId: itemId.optional(),
    /** The counters of the chart's context after the transition. */
    context: z.record(z.string(), z.unknown()).optional(),
  }),
]);

export const envelopeSchema = z.object({
  timestamp: z.string(),
  projectPath: z.string(),
  seq: z.int().nonnegative(),
  schemaVersion: z.string(),
});

export const loopEventSchema = z.intersection(eventBodySchema, envelopeSchema);

/** An event as a chart or an effect states it. */
export type EventBody = z.infer<typeof eventBodySchema>;
/** An event as it stands in `events.ndjson`. */
export type LoopEvent = z.infer<typeof loopEventSchema>;
export type EventOf<Type extends LoopEvent["type"]> = Extract<LoopEvent, { type: Type }>;

/** Each orderly run has exactly one of these, as its last event. */
export const ENDING_TYPES = [
  "loop_completed",
  "loop_paused",
  "loop_limited",
  "loop_cancelled",
  "loop_error",
] as const;

export function endsRun(event: EventBody): boolean {
  return (
    ENDING_TYPES.some((ending) => ending === event.type) && !("limited" in event && event.limited)
  );
}

/** A shorter sleep is a back-off, which needs nobody's attention. */
export function isLongSleep({ timestamp, sleepUntil }: EventOf<"sleep_start">): boolean {
  return Date.parse(sleepUntil) - Date.parse(timestamp) >= 5 * 60_000;
}

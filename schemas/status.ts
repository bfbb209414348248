import * as z from "zod";
import { spendSchema } from "./agent.ts";
import { activeItemSchema } from "./state.ts";

export const derivedLoopStateSchema = z.enum([
  "IDLE",
  "RUNNING",
  "REVIEWING",
  "PAUSED",
  "COMPLETE",
  "PAUSED_HUMAN",
  "PAUSED_USAGE_LIMIT",
  "LIMIT_REACHED",
  "ERROR",
  "NOT_INSTALLED",
  "SLEEPING_LIMIT",
  "WEEKLY_LIMIT",
]);

const backlogSummarySchema = z.object({
  pending: z.int(),
  inProgress: z.int(),
  blocked: z.int(),
  needsHuman: z.int(),
  deferred: z.int(),
  /** Like the two above, it counts some of the blocked items. Absent if there are none. */
  rejected: z.int().optional(),
  done: z.int(),
  total: z.int(),
});

const lockSummarySchema = z.object({
  present: z.boolean(),
  pid: z.int().nullable(),
  startedAt: z.string().nullable(),
  alive: z.boolean(),
  stale: z.boolean(),
});

/** The output of `rauf status --json`. */
export const derivedStatusSchema = z.object({
  statusSchemaVersion: z.literal("1"),
  loopState: derivedLoopStateSchema,
  stateSource: z.enum(["state.json", "log-parsing", "none"]),
  iteration: z.int().nullable(),
  maxIterations: z.int().nullable(),
  currentItem: z.string().nullable(),
  activeItems: z.array(activeItemSchema),
  lastSignal: z.string().nullable(),
  startedAt: z.string().nullable(),
  /** The seconds in which an attempt was under way. Sleeps and other waits are left out. */
  elapsed: z.number().nullable(),
  /** A runner died in an attempt, so `elapsed` is the least that it can have been. */
  endUnknown: z.boolean().optional(),
  backlogSummary: backlogSummarySchema,
  lock: lockSummarySchema,
  health: z
    .object({
      stuckWarning: z.boolean(),
      iterationFresh: z.boolean(),
      lastActivityAt: z.string(),
      secondsSinceActivity: z.int().nonnegative(),
    })
    .nullable(),
  sleepUntil: z.string().nullish(),
  error: z.string().optional(),
  branch: z.string().optional(),
  /** The items that are done on other branches, which this one has not merged. They count as pending. */
  elsewhere: z.array(z.object({ branch: z.string(), itemIds: z.array(z.string()) })).optional(),
  reviewPending: z.boolean().optional(),
  ...spendSchema.partial().shape,
  costIsEstimate: z.boolean().optional(),
});

export type DerivedLoopState = z.infer<typeof derivedLoopStateSchema>;
export type BacklogSummary = z.infer<typeof backlogSummarySchema>;
export type LockSummary = z.infer<typeof lockSummarySchema>;
export type DerivedStatus = z.infer<typeof derivedStatusSchema>;

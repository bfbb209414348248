import * as z from "zod";
import { spendSchema } from "./agent.ts";

export const STATE_FORMAT_VERSION = 1;

const loopStatusSchema = z.enum([
  "idle",
  "starting",
  "running",
  "reviewing",
  "sleeping_limit",
  "paused",
  "paused_human",
  "paused_usage_limit",
  "weekly_limit",
  "limit_reached",
  "complete",
  "error",
]);

export const activeItemSchema = z.object({
  itemId: z.string(),
  slot: z.int(),
  /** The active state of the item's chart. */
  state: z.string(),
  attempt: z.int(),
  provider: z.string(),
  startedAt: z.string(),
});

/**
 * What readers take from `state.json`. The file also holds the run's `options` and `snapshot`,
 * which only a runner reads. Fields that the contract's early releases lack are optional.
 */
export const loopStateSchema = z.looseObject({
  status: loopStatusSchema,
  iteration: z.int(),
  maxIterations: z.int(),
  currentItem: z.string().nullable(),
  lastSignal: z.string().nullable(),
  startedAt: z.string(),
  updatedAt: z.string(),
  completedItems: z.array(z.string()),
  blockedItems: z.array(z.string()),
  deferredItems: z.array(z.string()).optional(),
  baseCommitHash: z.string().nullish(),
  error: z.string().nullish(),
  sleepUntil: z.string().nullish(),
  formatVersion: z.int().optional(),
  branch: z.string().optional(),
  activeItems: z.array(activeItemSchema).optional(),
  reviewPending: z.boolean().optional(),
  spend: spendSchema.optional(),
  /** Whether a subscription pays, so that the cost is what the API would have charged. */
  costIsEstimate: z.boolean().optional(),
});

/** `iteration-status.json` */
export const iterationStatusSchema = z.object({
  itemId: z.string(),
  startedAt: z.string(),
  updatedAt: z.string(),
  currentTool: z.string().nullable(),
  recentTools: z.array(z.string()),
  tokens: z.object({ input: z.number(), output: z.number() }),
  lastActivityAt: z.string(),
  stuckWarning: z.boolean(),
});

/** `.loop.lock` */
export const lockOwnerSchema = z.object({
  pid: z.int(),
  startedAt: z.string(),
  processStartTime: z.number().nullish(),
});

/** `~/.rauf/active/<hash>.json` */
export const activeLoopSchema = z.object({
  stateDir: z.string(),
  projectPath: z.string(),
  backlogRoot: z.string(),
  pid: z.int(),
  startedAt: z.string(),
  status: loopStatusSchema,
});

export type LoopStatus = z.infer<typeof loopStatusSchema>;
export type ActiveItem = z.infer<typeof activeItemSchema>;
export type LoopState = z.infer<typeof loopStateSchema>;
export type IterationStatus = z.infer<typeof iterationStatusSchema>;
export type ActiveLoop = z.infer<typeof activeLoopSchema>;

/** Whether a runner should be alive in this status. */
export function isLive(status: LoopStatus): boolean {
  return ["starting", "running", "reviewing", "sleeping_limit"].includes(status);
}

/** The last line of `loop run --ndjson`, and the whole of `loop run --json`. */
export interface LoopResult {
  completedCount: number;
  blockedCount: number;
  cancelled: boolean;
  needsHumanCount?: number;
  deferredCount?: number;
  reviewItemsCreated?: number;
  reviewSummary?: string;
}

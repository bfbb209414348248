import * as z from "zod";

import { sandboxModeSchema } from "./sandbox.ts";

const count = z.int().positive();

/** What the user asked for on the command line. An absent flag falls back to the marker. */
export const runFlagsSchema = z.object({
  iterations: count.optional(),
  retries: count.optional(),
  timeout: z.number().positive().optional(),
  agent: z.string().min(1).optional(),
  model: z.string().min(1).optional(),
  ignoreItemModel: z.boolean().optional(),
  review: z.boolean().optional(),
  reviewOnly: z.boolean().optional(),
  retryBlocked: z.boolean().optional(),
  pauseOnNeedsHuman: z.boolean().optional(),
  createBranch: z.string().min(1).optional(),
  force: z.boolean().optional(),
  suppressIterationReview: z.boolean().optional(),
  verify: z.boolean().optional(),
  sleep: z.boolean().optional(),
  parallel: count.max(64).optional(),
  maxCost: z.number().positive().optional(),
  maxUsage: z.number().positive().max(100).optional(),
  fallbackAgent: z.string().min(1).optional(),
  notifyCmd: z.string().min(1).optional(),
  sandbox: sandboxModeSchema.optional(),
  effort: z.string().min(1).optional(),
  escalateModel: z.string().min(1).optional(),
  maxTokens: count.optional(),
  continueConversations: z.boolean().optional(),
  items: z.array(z.string()).min(1).optional(),
  /** A time of day, such as `07:00`. */
  until: z
    .string()
    .regex(/^([01]?\d|2[0-3]):[0-5]\d$/)
    .optional(),
  eager: z.boolean().optional(),
  pr: z.boolean().optional(),
  /** The address of a Temporal server, through which workers get the attempts and verifies. */
  temporal: z.string().min(1).optional(),
});

/** The settings of one run, fixed at its start. They hold no provider configuration. */
export const runOptionsSchema = z.object({
  maxIterations: count,
  /** Nobody has named a number of iterations, so it follows the backlog. */
  budgetGrows: z.boolean(),
  maxRetries: count,
  sessionTimeoutMinutes: z.number(),
  verifyTimeoutMinutes: z.number(),
  provider: z.string(),
  model: z.string().optional(),
  escalateModel: z.string().optional(),
  effort: z.string().optional(),
  ignoreItemModel: z.boolean(),
  continueConversations: z.boolean(),
  /** Empty when nothing is checked. */
  verifyCommand: z.string(),
  verifyJobs: count.optional(),
  sandbox: sandboxModeSchema,
  parallel: count,
  eager: z.boolean(),
  temporal: z.string().optional(),
  /** The template of an item's subject. */
  commitMessage: z.string().optional(),
  /** The only items to run, with their dependencies. */
  items: z.array(z.string()).optional(),
  /** No attempt starts after this time. */
  until: z.string().optional(),
  /** `fix` works the review's new items, `only` leaves them pending, `alone` runs no items at all. */
  review: z.enum(["off", "fix", "only", "alone"]),
  pauseOnNeedsHuman: z.boolean(),
  suppressIterationReview: z.boolean(),
  sleepOnLimit: z.boolean(),
  circuitBreakerThreshold: count,
  backoffSeconds: z.number(),
  maxOutageHours: z.number(),
  maxCost: z.number().optional(),
  maxTokens: z.number().optional(),
  maxUsage: z.number().optional(),
  fallbackAgent: z.string().optional(),
});

export type RunFlags = z.infer<typeof runFlagsSchema>;
export type RunOptions = z.infer<typeof runOptionsSchema>;

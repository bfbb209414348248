import * as z from "zod";

import { sandboxAllowSchema, sandboxModeSchema } from "./sandbox.ts";

const command = z.string().nullish();

export const providerConfigSchema = z.record(z.string(), z.unknown());

const profileSchema = z.looseObject({
  stack: z.string().optional(),
  packageManager: z.string().nullish(),
  monorepo: z.boolean().optional(),
  commands: z
    .looseObject({
      test: command,
      typecheck: command,
      lint: command,
      build: command,
      format: command,
    })
    .optional(),
  verify: z.string().optional(),
});

const markerOptionsSchema = z.looseObject({
  ignoreInTool: z.boolean().optional(),
  gitignoreScripts: z.boolean().optional(),
  maxIterations: z.int().positive().optional(),
  maxRetries: z.int().positive().optional(),
  model: z.string().optional(),
  autoSweep: z.boolean().optional(),
  sweepMinAgeDays: z.int().nonnegative().optional(),
  sessionTimeout: z.number().positive().optional(),
  verifyTimeout: z.number().positive().optional(),
  provider: z.string().optional(),
  agent: z.string().optional(),
  providerConfig: providerConfigSchema.optional(),
  parallel: z.int().min(1).max(64).optional(),
  setup: z.string().optional(),
  sleepOnLimit: z.boolean().optional(),
  circuitBreakerThreshold: z.int().positive().optional(),
  backoffSeconds: z.number().positive().optional(),
  maxCost: z.number().positive().optional(),
  maxUsage: z.number().positive().max(100).optional(),
  fallbackAgent: z.string().optional(),
  notifyCmd: z.string().optional(),
  protect: z.array(z.string()).optional(),
  sandbox: sandboxModeSchema.optional(),
  sandboxAllow: sandboxAllowSchema.optional(),
  effort: z.string().optional(),
  escalateModel: z.string().optional(),
  maxTokens: z.int().positive().optional(),
  maxOutageHours: z.number().positive().optional(),
  continueConversations: z.boolean().optional(),
  commitMessage: z.string().optional(),
  eager: z.boolean().optional(),
  verifyJobs: z.int().min(1).max(64).optional(),
});

export const markerSchema = z.looseObject({
  rauf: z.literal(true),
  version: z.string().optional(),
  variant: z.string().optional(),
  /** It was installed with `--local`, and nothing of rauf is in the repository. */
  local: z.boolean().optional(),
  installedAt: z.string().optional(),
  installedBy: z.string().optional(),
  profile: profileSchema.optional(),
  artifactHashes: z.record(z.string(), z.string()).optional(),
  options: markerOptionsSchema.optional(),
});

export type ProviderConfig = z.infer<typeof providerConfigSchema>;
export type Profile = z.infer<typeof profileSchema>;
export type Marker = z.infer<typeof markerSchema>;

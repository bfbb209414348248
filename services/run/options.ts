import path from "node:path";
import { effortOf } from "../../machines/scheduler.ts";
import type { Item } from "../../schemas/backlog.ts";
import type { Marker } from "../../schemas/marker.ts";
import {
  type RunFlags,
  runFlagsSchema,
  type RunOptions,
  runOptionsSchema,
} from "../../schemas/run-options.ts";
import { canonicalProvider, runProviderOf } from "../agent/agent-choice.ts";
import { defaultSetupCommand } from "../workspace/environment/setup-command.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { writeAtomic } from "../system/files.ts";
import { formatJson, readOwnJson } from "../system/json-file.ts";

export const NO_VERIFY_COMMAND =
  "There is no verify command, so nothing will be checked. Set profile.verify in .rauf.json.";

/** Each setting comes from the flag, else from the marker, else from its default. */
export function resolveOptions(
  paths: BacklogPaths,
  marker: Marker,
  flags: RunFlags,
  items: Item[],
): RunOptions {
  const { options = {}, profile } = marker;
  const verify = verifySettings(marker, flags);
  const parallel = flags.parallel ?? options.parallel;
  const fallbackAgent = flags.fallbackAgent ?? options.fallbackAgent;
  return {
    maxIterations: flags.iterations ?? options.maxIterations ?? defaultBudget(items),
    maxRetries: flags.retries ?? options.maxRetries ?? 3,
    sessionTimeoutMinutes: sessionTimeoutOf(marker, flags),
    verifyTimeoutMinutes: verify.timeoutMinutes,
    provider: runProviderOf(flags.agent, marker),
    model: flags.model ?? options.model,
    ignoreItemModel: flags.ignoreItemModel ?? false,
    verifyCommand: verify.command,
    setupCommand: parallel
      ? (options.setup ?? defaultSetupCommand(profile, paths.projectPath))
      : "",
    parallel,
    review: flags.reviewOnly ? "only" : flags.review ? "fix" : "off",
    pauseOnNeedsHuman: flags.pauseOnNeedsHuman ?? false,
    suppressIterationReview: flags.suppressIterationReview ?? false,
    sleepOnLimit: flags.sleep ?? options.sleepOnLimit ?? true,
    circuitBreakerThreshold: options.circuitBreakerThreshold ?? 3,
    backoffSeconds: options.backoffSeconds ?? 20,
    maxCost: flags.maxCost ?? options.maxCost,
    maxUsage: flags.maxUsage ?? options.maxUsage,
    fallbackAgent: fallbackAgent && canonicalProvider(fallbackAgent),
  };
}

export function verifySettings(marker: Marker, flags: RunFlags = {}) {
  return {
    command: flags.verify === false ? "" : (marker.profile?.verify?.trim() ?? ""),
    timeoutMinutes: marker.options?.verifyTimeout ?? sessionTimeoutOf(marker, flags),
  };
}

/** A crashed run keeps its options, but for those that new flags make different. */
export function amendOptions(saved: RunOptions, without: RunOptions, withNewFlags: RunOptions) {
  const before = new Map(Object.entries(without));
  const changed = Object.entries(withNewFlags).filter(([key, value]) => value !== before.get(key));
  return runOptionsSchema.parse({ ...saved, ...Object.fromEntries(changed) });
}

/** Apart from `state.json`, since a notify command may hold a secret. */
export function saveFlags(paths: BacklogPaths, flags: RunFlags): void {
  const { iterations: _budget, createBranch: _branch, retryBlocked: _retry, ...lasting } = flags;
  writeAtomic(flagsFile(paths), formatJson(lasting), { mode: 0o600 });
}

export function savedFlags(paths: BacklogPaths): RunFlags {
  return readOwnJson(flagsFile(paths), runFlagsSchema) ?? {};
}

function sessionTimeoutOf({ options }: Marker, flags: RunFlags): number {
  return flags.timeout ?? options?.sessionTimeout ?? 60;
}

function defaultBudget(items: Item[]): number {
  const pending = items.filter((item) => item.status === "pending");
  return Math.max(20, Math.ceil(1.5 * pending.reduce((sum, item) => sum + effortOf(item), 0)) + 5);
}

function flagsFile(paths: BacklogPaths): string {
  return path.join(paths.privateDir, "flags.json");
}

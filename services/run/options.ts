import { budgetFor, chosenItems } from "../../machines/loop/scheduler.ts";
import type { Item } from "../../schemas/backlog.ts";
import type { Marker } from "../../schemas/marker.ts";
import {
  type RunFlags,
  runFlagsSchema,
  type RunOptions,
  runOptionsSchema,
} from "../../schemas/run-options.ts";
import { canonicalProvider, runProviderOf } from "../agent/agent-choice.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { writeAtomic } from "../system/files.ts";
import { formatJson, readOwnJson } from "../system/json-file.ts";

export const NO_VERIFY_COMMAND =
  "There is no verify command, so nothing will be checked. Set profile.verify in .rauf.json.";

/** Each setting comes from the flag, else from the marker, else from its default. */
export function resolveOptions(marker: Marker, flags: RunFlags, items: Item[]): RunOptions {
  const { options = {}, profile } = marker;
  const iterations = flags.iterations ?? options.maxIterations;
  const pending = chosenItems(items, flags.items).filter(({ status }) => status === "pending");
  const sessionTimeoutMinutes = flags.timeout ?? options.sessionTimeout ?? 60;
  const fallbackAgent = flags.fallbackAgent ?? options.fallbackAgent;
  const parallel = flags.parallel ?? options.parallel ?? 1;
  return {
    maxIterations: iterations ?? budgetFor(pending),
    budgetGrows: iterations === undefined,
    maxRetries: flags.retries ?? options.maxRetries ?? 3,
    sessionTimeoutMinutes,
    verifyTimeoutMinutes: options.verifyTimeout ?? sessionTimeoutMinutes,
    provider: runProviderOf(flags.agent, marker),
    model: flags.model ?? options.model,
    escalateModel: flags.escalateModel ?? options.escalateModel,
    effort: flags.effort ?? options.effort,
    ignoreItemModel: flags.ignoreItemModel ?? false,
    continueConversations: flags.continueConversations ?? options.continueConversations ?? true,
    verifyCommand: flags.verify === false ? "" : (profile?.verify?.trim() ?? ""),
    // The load of this machine says nothing about the workers, which keep their own limits.
    verifyJobs: options.verifyJobs ?? (flags.temporal ? parallel : undefined),
    sandbox: flags.sandbox ?? options.sandbox ?? "auto",
    parallel,
    eager: flags.eager ?? options.eager ?? false,
    temporal: flags.temporal,
    commitMessage: options.commitMessage,
    items: flags.items,
    until: flags.until && nextTimeOfDay(flags.until),
    review: flags.reviewOnly ? "only" : flags.review ? "fix" : "off",
    pauseOnNeedsHuman: flags.pauseOnNeedsHuman ?? false,
    suppressIterationReview: flags.suppressIterationReview ?? false,
    sleepOnLimit: flags.sleep ?? options.sleepOnLimit ?? true,
    circuitBreakerThreshold: options.circuitBreakerThreshold ?? 3,
    backoffSeconds: options.backoffSeconds ?? 20,
    maxOutageHours: options.maxOutageHours ?? 6,
    maxCost: flags.maxCost ?? options.maxCost,
    maxTokens: flags.maxTokens ?? options.maxTokens,
    maxUsage: flags.maxUsage ?? options.maxUsage,
    fallbackAgent: fallbackAgent && canonicalProvider(fallbackAgent),
  };
}

/** A crashed run keeps its options, but for those that new flags make different, and a time that has passed. */
export function amendOptions(saved: RunOptions, without: RunOptions, withNewFlags: RunOptions) {
  const before = new Map(Object.entries(without));
  const changed = Object.entries(withNewFlags).filter(([key, value]) => value !== before.get(key));
  const until = Date.parse(saved.until ?? "") > Date.now() ? saved.until : undefined;
  return runOptionsSchema.parse({ ...saved, until, ...Object.fromEntries(changed) });
}

/** Apart from `state.json`, since a notify command may hold a secret. */
export function saveFlags(paths: BacklogPaths, flags: RunFlags): void {
  writeAtomic(paths.flags, formatJson(flags), { mode: 0o600 });
}

export function flagsOfLastRun(paths: BacklogPaths): RunFlags {
  return readOwnJson(paths.flags, runFlagsSchema) ?? {};
}

/** Those that hold for the next `resume` too. */
export function savedFlags(paths: BacklogPaths): RunFlags {
  const {
    iterations: _budget,
    createBranch: _branch,
    retryBlocked: _retry,
    until: _until,
    ...lasting
  } = flagsOfLastRun(paths);
  return lasting;
}

/** When the local clock next shows `07:00`. */
function nextTimeOfDay(clock: string): string {
  const [hours = 0, minutes = 0] = clock.split(":").map(Number);
  const time = new Date();
  time.setHours(hours, minutes, 0, 0);
  if (time.getTime() <= Date.now()) time.setDate(time.getDate() + 1);
  return time.toISOString();
}

import type { AgentChoice, AgentRun } from "../../../machines/item/item-effects.ts";
import type { AgentResult } from "../../../schemas/agent.ts";
import { newTranscriptPath, pruneTranscripts } from "../../agent/transcripts.ts";
import { notice } from "../../attempt/site.ts";
import { runAgentIn } from "../../attempt/start-agent.ts";
import type { AttemptTask } from "../../remote/job.ts";
import type { Listener } from "../../remote/progress.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { ActivityBoard } from "./activity.ts";
import type { RunScope } from "./run-scope.ts";

export interface Request extends AgentChoice {
  itemId: string;
  review?: true;
  prompt: string;
  maxCost?: number;
  conversationId?: string;
  timeoutMinutes?: number;
  /** It is no attempt, and leaves no events and no transcript. */
  isSilent?: boolean;
}

/** Starts the agent. It calls `began` as it does, and again if it has to start it once more. */
type AgentStarter = (request: AttemptTask["request"], listener: Listener) => Promise<AgentResult>;

/** Runs one of the run's agents in a workspace that is ready, and announces what it does. */
export function spawnAgent(
  scope: RunScope,
  workspace: Workspace,
  request: Request,
  signal: AbortSignal,
): Promise<AgentRun> {
  const { itemId, provider, conversationId, isSilent } = request;
  return announceAgent(scope, request, signal, (given, { began, onActivity }) => {
    began();
    signal.throwIfAborted();
    return runAgentIn(workspace, scope.agents.get(provider), itemId, {
      ...{ ...given, conversationId, signal, onActivity },
      transcriptPath: isSilent ? undefined : newTranscriptPath(scope.paths, itemId),
    });
  });
}

export async function announceAgent(
  scope: RunScope,
  request: Request,
  signal: AbortSignal,
  start: AgentStarter,
): Promise<AgentRun> {
  const { paths, options } = scope;
  const { itemId, review, provider, model, effort, prompt, maxCost, conversationId, isSilent } =
    request;
  const { timeoutMinutes = options.sessionTimeoutMinutes } = request;
  const emit = isSilent ? () => {} : scope.emit;
  const { policy } = scope.agents.get(provider);
  const whose = { itemId, review };
  const continued = conversationId === undefined ? undefined : true;
  let startedAt = Date.now();
  let watch: ReturnType<ActivityBoard["watch"]> | undefined;
  pruneTranscripts(paths);

  function began(worker?: string): void {
    if (watch) {
      watch.stop();
      const durationMs = Date.now() - startedAt;
      emit({ type: "llm_exited", ...whose, provider, exitCode: -1, timedOut: false, durationMs });
    }
    startedAt = Date.now();
    emit({
      type: "llm_spawned",
      ...whose,
      provider,
      model,
      timeoutMinutes,
      policy,
      continued,
      worker,
    });
    watch = isSilent ? undefined : scope.activity.watch(itemId, review);
  }

  const env = options.suppressIterationReview ? { ENABLE_CODE_SECURITY_REVIEW: "0" } : {};
  let result: AgentResult;
  try {
    result = await start(
      { prompt, model, effort, maxCost, env, timeoutMs: timeoutMinutes * 60_000 },
      { began, onActivity: (activity) => watch?.onActivity(activity) },
    );
  } finally {
    watch?.stop();
  }

  const { exitCode, timedOut, durationMs, spend, usage, signal: said } = result;
  emit({ type: "llm_exited", ...whose, provider, exitCode, timedOut, durationMs, ...spend });
  if (signal.aborted) scope.reportStopped(itemId, { type: "AGENT_EXITED", provider, spend, usage });
  signal.throwIfAborted();
  emit({
    type: "signal_parsed",
    ...whose,
    signal: said.kind,
    reason: "reason" in said ? said.reason : undefined,
  });
  if (maxCost !== undefined && spend.costUsd === 0 && spend.outputTokens > 0) {
    notice(
      scope,
      `${provider} reports a cost of 0 for its model, so --max-cost cannot stop it. Use --max-tokens.`,
      undefined,
      "warning",
    );
  }
  return { result, startedAt, endedAt: Date.now() };
}

import type { AgentChoice, AgentRun } from "../../../machines/item/item-effects.ts";
import { newTranscriptPath, pruneTranscripts } from "../../agent/transcripts.ts";
import { notice } from "../../attempt/site.ts";
import { runAgentIn } from "../../attempt/start-agent.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { RunScope } from "./run-scope.ts";

interface Request extends AgentChoice {
  itemId: string;
  review?: true;
  prompt: string;
  maxCost?: number;
  conversationId?: string;
  timeoutMinutes?: number;
  /** It is no attempt, and leaves no events and no transcript. */
  isSilent?: boolean;
}

/** Runs one of the run's agents in a workspace that is ready, and announces what it does. */
export async function spawnAgent(
  scope: RunScope,
  workspace: Workspace,
  request: Request,
  signal: AbortSignal,
): Promise<AgentRun> {
  const { paths, options } = scope;
  const { itemId, review, provider, model, effort, prompt, maxCost, conversationId, isSilent } =
    request;
  const { timeoutMinutes = options.sessionTimeoutMinutes } = request;
  const emit = isSilent ? () => {} : scope.emit;
  const agent = scope.agents.get(provider);
  const whose = { itemId, review };
  const startedAt = Date.now();
  pruneTranscripts(paths);
  const continued = conversationId === undefined ? undefined : true;
  emit({
    type: "llm_spawned",
    ...whose,
    provider,
    model,
    timeoutMinutes,
    policy: agent.policy,
    continued,
  });
  signal.throwIfAborted();

  const watch = isSilent ? undefined : scope.activity.watch(itemId, review);
  const result = await runAgentIn(workspace, agent, itemId, {
    ...{ prompt, model, effort, maxCost, conversationId, signal },
    env: options.suppressIterationReview ? { ENABLE_CODE_SECURITY_REVIEW: "0" } : {},
    timeoutMs: timeoutMinutes * 60_000,
    transcriptPath: isSilent ? undefined : newTranscriptPath(paths, itemId),
    onActivity: watch?.onActivity,
  }).finally(watch?.stop);

  const { exitCode, timedOut, durationMs, spend, signal: said } = result;
  emit({ type: "llm_exited", ...whose, provider, exitCode, timedOut, durationMs, ...spend });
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

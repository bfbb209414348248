import type { AgentChoice } from "../../machines/dispatch.ts";
import type { AgentRun } from "../../machines/item-effects.ts";
import { runAgent } from "../agent/run-agent.ts";
import { newTranscriptPath, pruneTranscripts } from "../agent/transcripts.ts";
import { WITHOUT_GIT_LOCATION } from "../git/git.ts";
import { removeStaleLocks } from "../git/stale-locks.ts";
import { keepOwnFiles } from "./slots/kept-files.ts";
import type { Slot } from "./slots/slot.ts";
import type { RunScope } from "./run-scope.ts";

const PRUNE_EVERY_MS = 60_000;
let prunedAt = 0;

/** Hands an occupied slot to an agent, until it has ended with all that it started. */
export async function spawnAgent(
  { repository, agents, activity }: RunScope,
  slot: Slot,
  { provider, model, prompt }: AgentChoice & { prompt: string },
  signal: AbortSignal,
): Promise<AgentRun> {
  const { paths, emit, run } = repository;
  const { sessionTimeoutMinutes: timeoutMinutes, suppressIterationReview } = run.options;
  const { itemId } = slot.record;
  const agent = agents.get(provider);
  const startedAt = Date.now();
  if (startedAt - prunedAt > PRUNE_EVERY_MS) {
    prunedAt = startedAt;
    pruneTranscripts(paths);
  }
  if (slot.inPlace) keepOwnFiles(paths);
  slot.save({ editing: true });
  emit({ type: "llm_spawned", itemId, provider, model, timeoutMinutes, policy: agent.policy });
  signal.throwIfAborted();

  const watch = activity.watch(itemId);
  const result = await runAgent(agent, {
    prompt,
    model,
    cwd: slot.locate(paths.projectPath),
    env: {
      ...WITHOUT_GIT_LOCATION,
      ...slot.environment(),
      ...(suppressIterationReview && { ENABLE_CODE_SECURITY_REVIEW: "0" }),
    },
    timeoutMs: timeoutMinutes * 60_000,
    transcriptPath: newTranscriptPath(paths, itemId),
    signal,
    onActivity: watch.onActivity,
  }).finally(watch.stop);

  const { exitCode, timedOut, durationMs, spend, signal: said } = result;
  const wasCutOff = timedOut || signal.aborted || result.leftRunning > 0;
  if (slot.inPlace && wasCutOff) removeStaleLocks(repository.top, [repository.gitDir], startedAt);
  emit({ type: "llm_exited", itemId, provider, exitCode, timedOut, durationMs, ...spend });
  signal.throwIfAborted();
  const reason = "reason" in said ? said.reason : undefined;
  emit({ type: "signal_parsed", itemId, signal: said.kind, reason });
  return { kind: "exited", result, startedAt, endedAt: Date.now() };
}

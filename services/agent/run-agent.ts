import type { Environment } from "../../providers/provider.ts";
import type { AgentActivity, AgentResult } from "../../schemas/agent.ts";
import type { ProcessEnding, StartProcess } from "../process/run-process.ts";
import { environmentOf } from "./account.ts";
import type { Agent } from "./agent-choice.ts";
import { AttemptLog } from "./attempt-log.ts";
import { resultOf } from "./attempt-result.ts";
import { createRecorder } from "./recorder.ts";
import { runCommand } from "./run-command.ts";
import { redactor } from "../system/secrets.ts";
import { TranscriptWriter } from "./transcript-writer.ts";

/** How long an agent may stay after its final result. */
const EXIT_GRACE_MS = 5000;

const NOT_STARTED: ProcessEnding = { exitCode: -1, timedOut: false, durationMs: 0, leftRunning: 0 };

export interface AgentRequest {
  prompt: string;
  model?: string;
  effort?: string;
  /** In US dollars, for this start alone. */
  maxCost?: number;
  /** The conversation to continue. Without it, a new one begins. */
  conversationId?: string;
  /** The default starts the agent's program directly. */
  start?: StartProcess;
  cwd: string;
  env?: Environment;
  timeoutMs: number;
  transcriptPath?: string;
  /** Ends the agent and all that it started. The result is then what it had got to. */
  signal?: AbortSignal;
  onActivity?: (activity: AgentActivity) => void;
}

/** Starts an agent once. Its failure is part of the result, and nothing that it started outlives it. */
export async function runAgent(agent: Agent, request: AgentRequest): Promise<AgentResult> {
  const { cwd, model, onActivity = () => {} } = request;
  const env = { ...(await environmentOf(agent, cwd, request.signal)), ...request.env };
  const header = { startedAt: new Date().toISOString(), provider: agent.provider, model };
  const transcript = new TranscriptWriter(request.transcriptPath, header);
  const redact = redactor(agent.secrets);
  const narrate = agent.adapter.narrates ?? false;
  const log = new AttemptLog(createRecorder({ redact, transcript, onActivity, narrate }));

  const stop = new AbortController();
  const cancel = () => stop.abort();
  let overstayed = false;
  let grace: NodeJS.Timeout | undefined;
  const onOutput = () => {
    onActivity({ kind: "output" });
    if (log.finished) {
      grace ??= setTimeout(() => {
        overstayed = true;
        stop.abort();
      }, EXIT_GRACE_MS);
    } else {
      clearTimeout(grace);
      grace = undefined;
    }
  };

  request.signal?.addEventListener("abort", cancel);
  try {
    const ending = request.signal?.aborted
      ? NOT_STARTED
      : await runCommand(agent, { ...request, env, log, onOutput, signal: stop.signal });
    if (ending.startError)
      log.stderr(`Could not start ${agent.setup.binary}: ${ending.startError}\n`);
    return resultOf(
      log,
      overstayed ? { ...ending, exitCode: 0, timedOut: false } : ending,
      agent.adapter,
    );
  } finally {
    request.signal?.removeEventListener("abort", cancel);
    clearTimeout(grace);
    transcript.close();
  }
}

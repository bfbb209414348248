import { randomUUID } from "node:crypto";
import type { Environment } from "../../providers/provider.ts";
import type { AgentActivity, AgentResult } from "../../schemas/agent.ts";
import type { ProcessEnding, StartProcess } from "../process/run-process.ts";
import { firstOf } from "./abort-signals.ts";
import { environmentOf } from "./account.ts";
import type { Agent } from "./agent-choice.ts";
import { AttemptLog } from "./attempt-log.ts";
import { resultOf } from "./attempt-result.ts";
import {
  conversationIdOf,
  conversationOf,
  isUnexplained,
  lostConversation,
} from "./conversation.ts";
import { watchForEnd } from "./end-watch.ts";
import { createRecorder } from "./recorder.ts";
import { takeProvider } from "./registered-provider.ts";
import { runCommand } from "./run-command.ts";
import { runRegistered } from "./run-registered.ts";
import { redactor } from "../system/secrets.ts";
import { TranscriptWriter } from "./transcript-writer.ts";

const NOT_STARTED: ProcessEnding = { exitCode: -1, timedOut: false, durationMs: 0, leftRunning: 0 };

export interface AgentRequest {
  prompt: string;
  model?: string;
  effort?: string;
  /** In US dollars, for this start alone. */
  maxCost?: number;
  /** From an earlier result in the same folder: the conversation to continue. Without it, a new one begins. */
  conversationId?: string;
  /** The default starts the agent's program directly. */
  start?: StartProcess;
  /** The variables that `start` adds, for a registered provider, which it does not start. */
  startEnv?: Environment;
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
  const { cwd, model, conversationId, onActivity = () => {} } = request;
  const { adapter, setup, provider } = agent;
  const env = { ...(await environmentOf(agent, cwd, request.signal)), ...request.env };
  const header = { startedAt: new Date().toISOString(), provider, model };
  const transcript = new TranscriptWriter(request.transcriptPath, header);
  const redact = redactor(agent.secrets);
  const recorder = createRecorder({
    redact,
    transcript,
    onActivity,
    narrate: adapter.narrates ?? false,
  });
  const continued = conversationId ? conversationOf(conversationId, { provider, cwd }) : undefined;
  const log = new AttemptLog(recorder, continued);
  const watch = watchForEnd(log, adapter);
  const newConversation = !continued && setup.namesConversation ? randomUUID() : undefined;
  // Of the two caps, the lower one holds.
  const hasOwnCap = (setup.costCap ?? Infinity) < (request.maxCost ?? Infinity);
  const maxCost = hasOwnCap ? undefined : request.maxCost;
  try {
    if (conversationId && !continued) return lostConversation(resultOf(log, NOT_STARTED, adapter));
    if (request.signal?.aborted) return { ...resultOf(log, NOT_STARTED, adapter), conversationId };
    const ending = await startAgent(agent, {
      ...request,
      maxCost,
      conversation: continued?.name,
      newConversation,
      env,
      log,
      signal: firstOf(watch.signal, request.signal),
      onOutput() {
        onActivity({ kind: "output" });
        watch.look();
      },
    });
    if (ending.startError) log.stderr(`Could not start ${setup.binary}: ${ending.startError}\n`);
    const wasCutOff = ending.timedOut || request.signal?.aborted || watch.signal.aborted;
    // An agent may answer the signal that stops it with exit code 0.
    const exitCode = wasCutOff ? ending.exitCode || -1 : ending.exitCode;
    const result = resultOf(log, watch.judge({ ...ending, exitCode }), adapter);
    if (continued && !log.conversation && !wasCutOff && isUnexplained(result))
      return lostConversation(result);
    // A cap that rauf has not set is a limit on the work, like a cap on turns, and not the run's budget.
    const { failure } = result;
    if (maxCost === undefined && failure?.kind === "bad_request" && failure.cause === "budget")
      result.failure = undefined;
    const name = log.conversation ?? continued?.name ?? newConversation;
    return {
      ...result,
      conversationId: name && conversationIdOf({ name, counted: log.counted }, { provider, cwd }),
    };
  } finally {
    watch.end();
    transcript.close();
  }
}

/** A provider that a program has registered runs in this process. Any other agent is a command. */
const startAgent: typeof runCommand = (agent, launch) => {
  const registered = takeProvider(agent.provider);
  return registered ? runRegistered(registered, launch) : runCommand(agent, launch);
};

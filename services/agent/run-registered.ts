import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { Observation } from "../../providers/provider.ts";
import { stopSignal } from "../../providers/reading/signal.ts";
import { messageOf } from "../../schemas/error.ts";
import type { ProcessEnding } from "../process/run-process.ts";
import { LONGEST_TIMER_MS } from "../system/timers.ts";
import type { AttemptLog } from "./attempt-log.ts";
import type {
  ExecuteOptions,
  ExecutionResult,
  LLMProvider,
  ProviderProgressEvent,
} from "./llm-provider.ts";

/** How long a provider has to return once it has been told to stop. Nothing can end it by force. */
const GRACE_MS = 5000;

interface ProviderCall extends Pick<ExecuteOptions, "cwd" | "env" | "model" | "effort"> {
  prompt: string;
  startEnv?: ExecuteOptions["env"];
  timeoutMs: number;
  signal: AbortSignal;
  log: AttemptLog;
  onOutput: () => void;
}

/** One attempt by a registered provider, read into the log as a program's output would be. */
export async function runRegistered(
  provider: LLMProvider,
  call: ProviderCall,
): Promise<ProcessEnding> {
  const { prompt, cwd, model, effort, timeoutMs, log } = call;
  const env = { ...call.startEnv, ...call.env };
  const began = Date.now();
  const timeout = AbortSignal.timeout(Math.min(Math.ceil(timeoutMs), LONGEST_TIMER_MS));
  const signal = AbortSignal.any([call.signal, timeout]);
  const ended = new AbortController();
  const onProgress = (event: ProviderProgressEvent) => {
    if (ended.signal.aborted) return;
    for (const seen of progressOf(event)) log.observe(seen);
    call.onOutput();
  };
  const giveUp = async () => {
    await once(signal, "abort", { signal: ended.signal });
    return delay(GRACE_MS, undefined, { signal: ended.signal });
  };

  const timeoutMinutes = timeoutMs / 60_000;
  const options = { cwd, env, model, effort, timeoutMinutes, signal, onProgress };
  const outcome = await Promise.race([giveUp(), execute(provider, prompt, options)]);
  ended.abort();
  if (outcome?.stderr) log.stderr(`${outcome.stderr}\n`);
  for (const seen of outcome?.observations ?? []) log.observe(seen);
  log.flush();
  const timedOut = timeout.aborted || outcome?.timedOut === true;
  return {
    exitCode: outcome?.exitCode ?? -1,
    timedOut,
    durationMs: Date.now() - began,
    leftRunning: 0,
  };
}

/** A provider's failure, returned or thrown, is the attempt's and not rauf's. */
async function execute(provider: LLMProvider, prompt: string, options: ExecuteOptions) {
  let result: ExecutionResult;
  try {
    const reply = await provider.execute(prompt, options);
    if (!reply.ok) throw new Error(reply.error.message);
    result = reply.value;
  } catch (error) {
    result = { stdout: "", stderr: messageOf(error), exitCode: 1, timedOut: false, durationMs: 0 };
  }
  const observations: Observation[] = [
    { kind: "text", text: `${result.stdout}\n` },
    ...signalOf(result),
    ...(result.exitCode === 0 ? [] : await limitOf(provider).catch(() => [])),
  ];
  return { ...result, observations };
}

function progressOf({ type, detail }: ProviderProgressEvent): Observation[] {
  // As thinking, text cannot give a signal: only the result can.
  if (type !== "tool_use") return [{ kind: "thinking", text: detail }];
  return [
    { kind: "tool_start", id: "tool", name: detail, input: {} },
    { kind: "tool_end", id: "tool" },
  ];
}

function signalOf({ parsedSignal }: ExecutionResult): Observation[] {
  const { signal, reason = "" } = parsedSignal ?? {};
  if (signal === "done") return [{ kind: "signal", signal: { kind: "done" } }];
  if (signal !== "blocked" && signal !== "needs_human") return [];
  return [{ kind: "signal", signal: stopSignal(signal, reason) }];
}

async function limitOf(provider: LLMProvider): Promise<Observation[]> {
  const usage = await provider.checkUsage?.();
  if (!usage?.limited) return [];
  const afterWait = usage.retryAfter && Date.now() + usage.retryAfter * 1000;
  const resetsAt = Date.parse(usage.resetsAt ?? "") || afterWait;
  return [{ kind: "limit", window: usage.limitType === "7d" ? "7d" : "5h", resetsAt }];
}

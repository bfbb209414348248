// The contract's LLMProvider interface, as a view of the one service that runs every agent.
import type { AgentActivity, AgentResult, Signal, UsageReading } from "../../schemas/agent.ts";
import type { ErrorCode } from "../../schemas/error.ts";
import type { ProviderConfig } from "../../schemas/marker.ts";
import { resolveAgent } from "./agent-choice.ts";
import { checkAgent } from "./check-agent.ts";
import { runAgent } from "./run-agent.ts";
import { lookUpUsage } from "./usage-endpoint.ts";

export type Result<T> =
  | { ok: true; value: T }
  | { ok: false; error: { code: ErrorCode; message: string } };

export interface LLMProvider {
  readonly id: string;
  readonly displayName: string;
  execute(prompt: string, options: ExecuteOptions): Promise<Result<ExecutionResult>>;
  /** From the usage endpoint if that is on, else from the last attempt. */
  checkUsage(): Promise<UsageLimitResult>;
  /** Asynchronous, unlike the contract's, because the agent itself is asked. */
  validateCredentials(): Promise<Result<void>>;
  describeConfig(): string | undefined;
  dispose(): Promise<void>;
}

export interface ExecuteOptions {
  model?: string;
  timeoutMinutes: number;
  signal?: AbortSignal;
  onProgress?: (event: ProviderProgressEvent) => void;
}

/** `stdout` and `stderr` are the ends of the agent's own text and of its error text. */
export interface ExecutionResult extends Pick<AgentResult, "exitCode" | "timedOut" | "durationMs"> {
  stdout: string;
  stderr: string;
  parsedSignal: { signal: Signal["kind"]; reason?: string };
}

export interface ProviderProgressEvent {
  type: Extract<AgentActivity, { kind: "progress" }>["progressType"];
  timestamp: string;
  detail: string;
}

export interface UsageLimitResult {
  limited: boolean;
  limitType?: string;
  utilization?: number;
  /** In seconds. */
  retryAfter?: number;
  resetsAt?: string;
}

export function createProvider(
  id: string,
  providerConfig: ProviderConfig = {},
  cwd = process.cwd(),
): LLMProvider {
  const agent = resolveAgent(id, { rauf: true, options: { providerConfig } }, id);
  const disposal = new AbortController();
  const attempts = new Set<Promise<AgentResult>>();
  let readings: UsageReading[] = [];
  return {
    id: agent.provider,
    displayName: agent.displayName,
    describeConfig: () => agent.policy,
    checkUsage: async () => limitOf((await lookUpUsage(agent, disposal.signal)) ?? readings),

    async execute(prompt, { model, timeoutMinutes, signal, onProgress }) {
      const attempt = runAgent(agent, {
        prompt,
        model,
        cwd,
        timeoutMs: timeoutMinutes * 60_000,
        signal: AbortSignal.any([disposal.signal, ...(signal ? [signal] : [])]),
        onActivity(activity) {
          if (activity.kind !== "progress") return;
          const { progressType: type, detail } = activity;
          onProgress?.({ type, timestamp: new Date().toISOString(), detail });
        },
      });
      attempts.add(attempt);
      const result = await attempt.finally(() => attempts.delete(attempt));
      const {
        exitCode,
        timedOut,
        durationMs,
        failure,
        textTail: stdout,
        errorTail: stderr,
      } = result;
      readings =
        failure?.kind === "usage_limit" ? [{ ...failure, utilization: 100 }] : result.usage;
      const { kind, ...facts } = result.signal;
      const parsedSignal = { signal: kind, ...facts };
      return { ok: true, value: { stdout, stderr, exitCode, timedOut, durationMs, parsedSignal } };
    },

    async validateCredentials() {
      const { detail: message } = await checkAgent(agent, cwd);
      return message
        ? { ok: false, error: { code: "AGENT_UNAVAILABLE", message } }
        : { ok: true, value: undefined };
    },

    async dispose() {
      disposal.abort();
      await Promise.allSettled(attempts);
    },
  };
}

function limitOf(readings: UsageReading[]): UsageLimitResult {
  const secondsLeft = ({ resetsAt }: UsageReading) =>
    resetsAt === undefined ? undefined : Math.ceil((Date.parse(resetsAt) - Date.now()) / 1000);
  const [fullest] = readings
    .filter((reading) => (secondsLeft(reading) ?? 1) > 0)
    .toSorted((one, other) => other.utilization - one.utilization);
  if (!fullest) return { limited: false };
  const { window: limitType, utilization, resetsAt } = fullest;
  return {
    limited: utilization >= 100,
    limitType,
    utilization,
    resetsAt,
    retryAfter: secondsLeft(fullest),
  };
}

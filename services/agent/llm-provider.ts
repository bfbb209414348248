import type { AgentActivity, AgentResult, Signal, UsageReading } from "../../schemas/agent.ts";
import type { ProviderConfig } from "../../schemas/marker.ts";
import { firstOf } from "./abort-signals.ts";
import { resolveAgent } from "./agent-choice.ts";
import { checkAgent } from "./check-agent.ts";
import { runAgent } from "./run-agent.ts";
import { lookUpUsage } from "./usage-endpoint.ts";

export type Result<T> =
  | { ok: true; value: T }
  | { ok: false; error: { code: string; message: string } };

/** The contract's interface for an agent. */
export interface LLMProvider {
  readonly id: string;
  readonly displayName: string;
  execute(prompt: string, options: ExecuteOptions): Promise<Result<ExecutionResult>>;
  checkUsage?(): Promise<UsageLimitResult>;
  validateCredentials(): Result<void> | Promise<Result<void>>;
  dispose?(): Promise<void>;
}

export interface BuiltInProvider extends Required<LLMProvider> {
  execute(
    prompt: string,
    options: Omit<ExecuteOptions, "cwd"> & { cwd?: string },
  ): Promise<Result<ExecutionResult>>;
  validateCredentials(): Promise<Result<void>>;
  /** The agent's own sandbox and approval settings. */
  describeConfig(): string | undefined;
}

export interface ExecuteOptions {
  /** The folder to work in. */
  cwd: string;
  /** What a program that works there needs on top of `process.env`. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  model?: string;
  effort?: string;
  timeoutMinutes: number;
  signal?: AbortSignal;
  onProgress?: (event: ProviderProgressEvent) => void;
}

export interface ExecutionResult extends Pick<AgentResult, "exitCode" | "timedOut" | "durationMs"> {
  /** The agent's own text, or its end. */
  stdout: string;
  stderr: string;
  /** Goes before a signal line in `stdout`. */
  parsedSignal?: { signal: Signal["kind"]; reason?: string };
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

/** One of rauf's own agents behind that interface. */
export function createProvider(
  id: string,
  providerConfig: ProviderConfig = {},
  cwd = process.cwd(),
): BuiltInProvider {
  const agent = resolveAgent(id, { rauf: true, options: { providerConfig } }, id);
  const disposal = new AbortController();
  const attempts = new Set<Promise<AgentResult>>();
  let readings: UsageReading[] = [];
  return {
    id: agent.provider,
    displayName: agent.displayName,
    describeConfig: () => agent.policy,
    checkUsage: async () => limitOf((await lookUpUsage(agent, disposal.signal)) ?? readings),

    async execute(prompt, { timeoutMinutes, signal, onProgress, ...options }) {
      const attempt = runAgent(agent, {
        ...options,
        prompt,
        cwd: options.cwd ?? cwd,
        timeoutMs: timeoutMinutes * 60_000,
        signal: firstOf(disposal.signal, signal),
        onActivity(activity) {
          if (activity.kind !== "progress") return;
          const { progressType: type, detail } = activity;
          onProgress?.({ type, timestamp: new Date().toISOString(), detail });
        },
      });
      attempts.add(attempt);
      const result = await attempt.finally(() => attempts.delete(attempt));
      const { exitCode, timedOut, durationMs, failure, textTail, errorTail } = result;
      readings =
        failure?.kind === "usage_limit" ? [{ ...failure, utilization: 100 }] : result.usage;
      const { kind, ...facts } = result.signal;
      const parsedSignal = { signal: kind, ...facts };
      const output = { stdout: textTail, stderr: errorTail };
      return { ok: true, value: { ...output, exitCode, timedOut, durationMs, parsedSignal } };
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

import type { Provider, ReportedError } from "../../providers/provider.ts";
import { classify, classifyOutput } from "../../providers/reading/classify.ts";
import type { AgentFailure, AgentResult, Signal } from "../../schemas/agent.ts";
import { oneLine, plain } from "../../schemas/text.ts";
import type { ProcessEnding } from "../process/run-process.ts";
import type { AttemptLog } from "./attempt-log.ts";

/** An agent's own error is among the last things that it prints; earlier lines may be its tools'. */
const ERROR_LINES = 12;
const STACK_FRAME_OR_BLANK = /^\s+at |^\s*$/;

/** Judges how an attempt ended, from what the agent said and how its process ended. */
export function resultOf(log: AttemptLog, ending: ProcessEnding, provider: Provider): AgentResult {
  const { exitCode, timedOut, durationMs, leftRunning } = ending;
  // Whatever it said before, an agent that ends on an error has not finished.
  const signal: Signal = log.error ? { kind: "none" } : signalOf(log);
  const failed = signal.kind === "none" && exitCode !== 0;
  const error = log.error ?? (failed ? log.retrying : undefined);
  const errorTail = plain([error?.message, log.stderrTail].filter(Boolean).join("\n")).trim();
  const withHint = (text: string) => [text, provider.hint?.(text)].filter(Boolean).join("\n");
  let failure: AgentFailure | undefined;
  if (error) failure = streamFailure(error, log, provider);
  else if (failed && !timedOut) failure = exitFailure(log, provider);
  // A server that has answered in this start is there, and has only dropped out.
  if (failure?.kind === "transient" && log.hasAnswered) failure.unreachable = undefined;
  return {
    exitCode,
    timedOut,
    durationMs,
    leftRunning,
    signal: "reason" in signal ? { ...signal, reason: withHint(signal.reason) } : signal,
    failure,
    failureIsGuessed: failure && !error && !log.limit ? true : undefined,
    textTail: plain(log.textTail).trim(),
    errorTail: signal.kind === "none" ? withHint(errorTail) : errorTail,
    spend: log.spend,
    usage: [...log.usage.values()],
  };
}

/** A tool call goes before the text, but only the text can hold a review's findings. */
function signalOf({ toolSignal, signals: { signal } }: AttemptLog): Signal {
  return signal.kind === "review" ? signal : (toolSignal ?? signal);
}

function streamFailure(error: ReportedError, { limit }: AttemptLog, provider: Provider) {
  if (error.cause === "work") return undefined;
  const facts: ReportedError =
    limit && !error.cause ? { ...error, ...limit, cause: "limit" } : error;
  const unknown: AgentFailure = { kind: "unknown", message: oneLine(error.message, 1000) };
  const worded = classify(error, provider, Date.now());
  // A spending cap is reported as a window too, but with no reset it does not pass by itself.
  if (worded?.kind === "account" && facts.resetsAt === undefined) return worded;
  return classify(facts, provider, Date.now()) ?? unknown;
}

function exitFailure({ limit, stderrTail }: AttemptLog, provider: Provider) {
  if (limit) {
    const error = { message: "The usage limit was reached.", ...limit, cause: "limit" } as const;
    return classify(error, provider, Date.now());
  }
  const lines = plain(stderrTail)
    .split("\n")
    .filter((line) => !STACK_FRAME_OR_BLANK.test(line));
  return classifyOutput(lines.slice(-ERROR_LINES).join("\n"), provider, Date.now());
}

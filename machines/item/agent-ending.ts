import type { AgentFailure, AgentResult } from "../../schemas/agent.ts";
import { oneLine, plural, tailOf } from "../../schemas/text.ts";
import { type Failure, failure } from "./failure.ts";

/** What one start of an agent came to. */
export type AgentEnding =
  | { kind: "claim"; summary?: string }
  | { kind: "blocked" | "needs_human"; reason: string }
  | { kind: "failure"; failure: Failure }
  /** The provider, and not the work, has ended it. */
  | { kind: "error"; error: AgentFailure }
  /** It reached its share of the cost limit, or could not continue its conversation. */
  | { kind: "cut_short" };

/** `edited` tells an agent that failed at its work from one that never got to it. */
export function readEnding(result: AgentResult, edited: boolean): AgentEnding {
  const { signal } = result;
  const error = result.failureIsGuessed && edited ? undefined : result.failure;
  if (error) return endingOn(error);
  if (result.timedOut) {
    const seconds = plural(Math.round(result.durationMs / 1000), "second");
    return failed("timeout", `The agent timed out after ${seconds}.`, result.textTail);
  }
  if (signal.kind === "done") return { kind: "claim", summary: signal.summary };
  if (signal.kind === "blocked" || signal.kind === "needs_human") {
    return { kind: signal.kind, reason: signal.reason || "The agent gave no reason." };
  }
  if (result.exitCode === 0) return failed("no_signal", silence(result), result.textTail);
  const said = result.errorTail.trim() || result.textTail.trim();
  const reason = `The agent exited with code ${result.exitCode} and no signal.`;
  if (edited) return failed("no_signal", reason, said);
  return {
    kind: "error",
    error: { kind: "unknown", message: oneLine(tailOf(said, 600)) || reason },
  };
}

/** A conversation that is full, gone or refused would end the same way again. */
export function canBeContinued({ failure: error }: AgentResult): boolean {
  return error?.kind !== "bad_request" || error.cause === "budget";
}

function endingOn(error: AgentFailure): AgentEnding {
  switch (error.kind === "bad_request" && error.cause) {
    case "prompt":
      return failed("work", "The agent ran out of context.", error.message);
    case "refused":
      return failed("work", "The model refused, or its output was filtered.", error.message);
    case "budget":
    case "conversation":
      return { kind: "cut_short" };
    default:
      return { kind: "error", error };
  }
}

function failed(...facts: Parameters<typeof failure>): AgentEnding {
  return { kind: "failure", failure: failure(...facts) };
}

function silence({ leftRunning }: AgentResult): string {
  return leftRunning === 0
    ? "The agent ended with no signal."
    : "The agent ended with no signal while a command still ran in the background. That command was ended: run commands in the foreground and wait for them.";
}

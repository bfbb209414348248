import type { AgentFailure, AgentResult } from "../schemas/agent.ts";
import { oneLine, plural, tailOf } from "../schemas/text.ts";

const DETAIL_LIMIT = 3000;

/** Why an attempt did not finish its item. The next attempt is told all of it. */
export interface Failure {
  kind: "verify" | "hook" | "conflict" | "work" | "timeout" | "no_signal";
  reason: string;
  /** The end of the output that shows it. */
  detail: string;
}

/** What went wrong with the provider or the account. It is never the item's fault. */
export type Trouble = AgentFailure;

/** What an agent's ending says, before anyone has looked at its edits. */
export type AgentEnding =
  | { kind: "claim"; summary?: string }
  | { kind: "blocked" | "needs_human"; reason: string }
  | { kind: "failure"; failure: Failure }
  | { kind: "trouble"; trouble: Trouble }
  /** An unexplained error exit: the item's failure if the agent had got to work, else trouble. */
  | { kind: "crash"; failure: Failure; trouble: Trouble };

export function failure(kind: Failure["kind"], reason: string, detail = ""): Failure {
  return { kind, reason, detail: tailOf(detail.trim(), DETAIL_LIMIT) };
}

export function describeFailure({ reason, detail }: Failure): string {
  return detail ? `${reason}\n${detail}` : reason;
}

export function readEnding(result: AgentResult): AgentEnding {
  const { signal, failure: trouble } = result;
  if (trouble?.kind === "bad_request" && trouble.cause === "prompt") {
    return failed("work", "The agent ran out of context.", trouble.message);
  }
  if (trouble) return { kind: "trouble", trouble };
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
  return {
    kind: "crash",
    failure: failure("no_signal", reason, said),
    trouble: { kind: "unknown", message: oneLine(tailOf(said, 600)) || reason },
  };
}

function failed(...facts: Parameters<typeof failure>): AgentEnding {
  return { kind: "failure", failure: failure(...facts) };
}

function silence({ leftRunning }: AgentResult): string {
  return leftRunning === 0
    ? "The agent ended with no signal."
    : "The agent ended with no signal while a command still ran in the background. That command was ended: run commands in the foreground and wait for them.";
}

import type { Signal } from "../../schemas/agent.ts";
import { oneLine, plain } from "../../schemas/text.ts";

const REASON_LIMIT = 4000;
const SUMMARY_LIMIT = 500;

/** Finds the last signal line of a text that arrives a few whole lines at a time. */
export class SignalReader {
  signal: Signal = { kind: "none" };
  /** Whether nothing but blank lines has followed the signal. */
  isLastWord = false;
  #summary = "";

  push(lines: string): void {
    // Most text has no token in it, and need not be split.
    for (const line of lines.includes("RAUF_") ? lines.split("\n") : [lines]) {
      this.#read(line.trim());
    }
  }

  #read(line: string): void {
    if (line === "") return;
    const [, token, rest = ""] =
      /^RAUF_(BLOCKED|NEEDS_HUMAN|REVIEW|SUMMARY):(.*)$/s.exec(line) ?? [];
    const signal = line === "RAUF_DONE" ? doneSignal(this.#summary) : signalOf(token, rest);
    this.signal = signal ?? this.signal;
    this.isLastWord = signal !== undefined;
    this.#summary = token === "SUMMARY" ? rest : "";
  }
}

/** The signal of an agent that cannot go on. */
export function stopSignal(kind: "blocked" | "needs_human", reason: string): Signal {
  return { kind, reason: plain(reason).trim().slice(0, REASON_LIMIT) || "No reason was given." };
}

export function doneSignal(text: string): Signal {
  const summary = oneLine(text, SUMMARY_LIMIT);
  return summary ? { kind: "done", summary } : { kind: "done" };
}

function signalOf(token: string | undefined, rest: string): Signal | undefined {
  if (token === "BLOCKED") return stopSignal("blocked", rest);
  if (token === "NEEDS_HUMAN") return stopSignal("needs_human", rest);
  return token === "REVIEW" ? { kind: "review", json: rest.trim() } : undefined;
}

import { addSpend, NO_SPEND } from "../../machines/spend.ts";
import type { Observation, ReportedError } from "../../providers/provider.ts";
import { LineBuffer } from "../../providers/reading/lines.ts";
import { SignalReader } from "../../providers/reading/signal.ts";
import type { LimitWindow, Signal, Spend, UsageReading } from "../../schemas/agent.ts";
import type { StoredConversation } from "./conversation.ts";
import type { Recorder } from "./recorder.ts";
import { clip } from "./transcript-writer.ts";

const TAIL_LIMIT = 4000;

/** What is known of an attempt so far, in bounded memory and free of known secrets. */
export class AttemptLog {
  textTail = "";
  stderrTail = "";
  spend = NO_SPEND;
  /** The conversation's name, once the agent has shown that it has one. */
  conversation: string | undefined;
  counted: StoredConversation["counted"];
  limit: Pick<ReportedError, "window" | "resetsAt"> | undefined;
  /** The error that the agent gave up on. */
  error: ReportedError | undefined;
  /** The error that it is still trying to get past. */
  retrying: ReportedError | undefined;
  /** Whether the model has said or done anything. */
  hasAnswered = false;
  /** How many requests have failed without that. */
  firstFailures = 0;
  /** A signal that was given as a tool call. */
  toolSignal: Signal | undefined;
  readonly signals = new SignalReader();
  readonly usage = new Map<LimitWindow, UsageReading>();

  readonly #recorder: Recorder;
  readonly #text = new LineBuffer((lines) => this.#takeText(lines));
  #lastText = "";
  #lastSpendId: string | undefined;
  #lastTurnsSpend = NO_SPEND;
  #finished = false;
  #background = { agents: 0, commands: 0 };
  readonly #countedBefore: Spend;

  constructor(recorder: Recorder, continued?: StoredConversation) {
    this.#recorder = recorder;
    this.counted = this.#countedBefore = continued?.counted ?? NO_SPEND;
  }

  /**
   * Whether the agent has given its final result. One that ends its turn with no signal waits for
   * its commands, such as slow tests. After a signal they are only left over, such as a server.
   */
  get finished(): boolean {
    const { agents, commands } = this.#background;
    const hasLastWord = this.error ?? this.toolSignal ?? this.signals.signal.kind !== "none";
    return this.#finished && agents === 0 && (commands === 0 || Boolean(hasLastWord));
  }

  observe(seen: Observation): void {
    if (seen.kind !== "text") this.flush();
    if (seen.kind === "text" || seen.kind === "thinking" || seen.kind === "tool_start") {
      this.error = this.retrying = undefined;
      this.#finished = false;
      this.hasAnswered = true;
      this.firstFailures = 0;
    }
    switch (seen.kind) {
      case "text":
        this.#lastText = seen.text;
        this.#text.push(seen.text);
        break;
      case "final_text":
        this.error = this.retrying = undefined;
        if (seen.text.trim() !== this.#lastText.trim()) this.#text.push(`${seen.text}\n`);
        break;
      case "thinking":
        this.#recorder.record("thinking", this.#recorder.redact(seen.text));
        break;
      case "signal":
        this.toolSignal = redactSignal(seen.signal, this.#recorder.redact);
        break;
      case "tool_start":
        this.#recorder.toolStarted(seen.id, seen.name, seen.input);
        break;
      case "tool_end":
        this.#recorder.toolEnded(seen.id, seen.output);
        break;
      case "spend":
        if (seen.id !== undefined && seen.id === this.#lastSpendId) break;
        this.#lastSpendId = seen.id;
        this.#spent(addSpend(this.spend, seen.spend));
        break;
      case "total_spend":
        this.#spent(seen.spend);
        break;
      case "turn_spend":
        this.#lastTurnsSpend = addSpend(this.#lastTurnsSpend, seen.spend);
        this.#spent(this.#lastTurnsSpend);
        break;
      case "conversation_spend":
        this.counted = seen.spend;
        this.#spent(tokensSince(this.#countedBefore, seen.spend));
        break;
      case "conversation":
        this.conversation = seen.name;
        break;
      case "usage":
        this.limit = undefined;
        for (const reading of seen.readings) this.usage.set(reading.window, reading);
        break;
      case "limit":
        this.limit = { window: seen.window, resetsAt: seen.resetsAt };
        break;
      case "retry":
        this.retrying = this.#takeError(seen.error, this.retrying);
        if (!this.hasAnswered) this.firstFailures++;
        break;
      case "error":
        this.error = this.#takeError(seen.error, this.error ?? this.retrying);
        break;
      case "background":
        // An agent that was waiting has another turn to come, however long the model takes over it.
        this.#finished = this.finished;
        this.#background = seen;
        break;
      case "finished":
        this.#finished = true;
    }
  }

  stderr(lines: string): void {
    const text = this.#recorder.redact(lines);
    this.#recorder.record("stderr", text);
    this.stderrTail = appended(this.stderrTail, text);
  }

  flush(): void {
    this.#text.flush();
  }

  #spent(spend: Spend): void {
    this.spend = spend;
    this.#recorder.spent(spend);
  }

  #takeText(lines: string): void {
    const text = this.#recorder.redact(lines);
    this.#recorder.record("text", text);
    this.signals.push(text);
    this.textTail = appended(this.textTail, text);
  }

  /** An agent may report one error several times, with different facts. */
  #takeError(error: ReportedError, before: ReportedError | undefined): ReportedError {
    const message = clip(this.#recorder.redact(error.message.trim()), TAIL_LIMIT);
    if (message === before?.message)
      return { ...error, message, cause: error.cause ?? before.cause };
    this.#recorder.record("error", message);
    return {
      ...error,
      message: error.isVague && before ? `${before.message}\n${message}` : message,
    };
  }
}

/** A count that is below the earlier one has begun anew. */
function tokensSince(before: Spend, count: Spend): Spend {
  const inputTokens = count.inputTokens - before.inputTokens;
  const outputTokens = count.outputTokens - before.outputTokens;
  return inputTokens < 0 || outputTokens < 0 ? count : { inputTokens, outputTokens };
}

function appended(tail: string, text: string): string {
  return (tail + text.slice(-TAIL_LIMIT)).slice(-TAIL_LIMIT);
}

function redactSignal(signal: Signal, redact: Recorder["redact"]): Signal {
  if ("reason" in signal) return { ...signal, reason: redact(signal.reason) };
  return signal.kind === "done" && signal.summary
    ? { ...signal, summary: redact(signal.summary) }
    : signal;
}

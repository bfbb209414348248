import { addSpend } from "../../machines/spend.ts";
import type { Observation, ProviderError } from "../../providers/provider.ts";
import { LineBuffer } from "../../providers/reading/lines.ts";
import { SignalReader } from "../../providers/reading/signal.ts";
import type { LimitWindow, Signal, Spend, UsageReading } from "../../schemas/agent.ts";
import type { Recorder } from "./recorder.ts";
import { clip } from "./transcript-writer.ts";

const TAIL_LIMIT = 4000;

/** What is known of an attempt so far, in bounded memory and free of known secrets. */
export class AttemptLog {
  textTail = "";
  stderrTail = "";
  spend: Spend = { inputTokens: 0, outputTokens: 0 };
  limit: Pick<ProviderError, "window" | "resetsAt"> | undefined;
  /** The error that the agent gave up on. */
  error: ProviderError | undefined;
  /** The error that it is still trying to get past. */
  retrying: ProviderError | undefined;
  /** A signal that was given as a tool call. */
  toolSignal: Signal | undefined;
  readonly signals = new SignalReader();
  readonly usage = new Map<LimitWindow, UsageReading>();

  readonly #recorder: Recorder;
  readonly #text = new LineBuffer((lines) => this.#takeText(lines));
  #lastText = "";
  #lastSpendId: string | undefined;
  #finished = false;
  #delegating = false;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  /** Whether the agent has given its final result. */
  get finished(): boolean {
    return this.#finished && !this.#delegating;
  }

  observe(seen: Observation): void {
    if (seen.kind !== "text") this.flush();
    if (seen.kind === "text" || seen.kind === "thinking" || seen.kind === "tool_start") {
      this.error = this.retrying = undefined;
      this.#finished = false;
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
        this.spend = addSpend(this.spend, seen.spend);
        this.#recorder.spent(this.spend);
        break;
      case "total_spend":
        this.spend = seen.spend;
        this.#recorder.spent(this.spend);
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
        break;
      case "error":
        this.error = this.#takeError(seen.error, this.error ?? this.retrying);
        break;
      case "delegating":
        this.#delegating = seen.active;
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

  #takeText(lines: string): void {
    const text = this.#recorder.redact(lines);
    this.#recorder.record("text", text);
    this.signals.push(text);
    this.textTail = appended(this.textTail, text);
  }

  /** An agent may report one error several times, with different facts. */
  #takeError(error: ProviderError, before: ProviderError | undefined): ProviderError {
    const message = clip(this.#recorder.redact(error.message.trim()), TAIL_LIMIT);
    if (message === before?.message)
      return { ...error, message, cause: error.cause ?? before.cause };
    this.#recorder.record("error", message);
    return { ...error, message };
  }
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

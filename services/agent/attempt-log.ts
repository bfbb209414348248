import type { Observation, ProviderError } from "../../providers/provider.ts";
import { LineBuffer } from "../../providers/reading/lines.ts";
import { SignalReader } from "../../providers/reading/signal.ts";
import type { AgentActivity, Signal, Spend, UsageReading } from "../../schemas/agent.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Redact } from "./secrets.ts";
import { clip, type TranscriptWriter } from "./transcript-writer.ts";

const TAIL_LIMIT = 4000;
const DETAIL_LIMIT = 200;
const TOOL_TEXT_LIMIT = 4000;
/** The fields of a tool's input that best say what it does. */
const TELLING_FIELDS = [
  "command",
  "cmd",
  "file_path",
  "filePath",
  "path",
  "pattern",
  "query",
  "url",
  "description",
];

interface Listeners {
  redact: Redact;
  transcript: TranscriptWriter;
  onActivity: (activity: AgentActivity) => void;
  /** Whether to report text and thinking as progress. */
  narrate: boolean;
}

/** What is known of an attempt so far. Every text is redacted before it is cut or passed on. */
export class AttemptLog {
  textTail = "";
  stderrTail = "";
  spend: Spend = { inputTokens: 0, outputTokens: 0 };
  usage: UsageReading[] = [];
  limit: Pick<ProviderError, "window" | "resetsAt"> | undefined;
  /** The error that the agent gave up on. */
  error: ProviderError | undefined;
  /** The error that it is still trying to get past. */
  retrying: ProviderError | undefined;
  /** A signal that was given as a tool call, which goes before any in the text. */
  toolSignal: Signal | undefined;
  readonly signals = new SignalReader();

  readonly #to: Listeners;
  readonly #text = new LineBuffer((lines) => this.#takeText(lines));
  readonly #tools = new Map<string, string>();
  #lastText = "";
  #lastSpendId: string | undefined;
  #finished = false;
  #delegating = false;

  constructor(listeners: Listeners) {
    this.#to = listeners;
  }

  /** Whether the agent has given its final result. */
  get finished(): boolean {
    return this.#finished && !this.#delegating;
  }

  /** Whether the agent's text ends in mid-line. */
  get hasOpenLine(): boolean {
    return !this.#lastText.endsWith("\n");
  }

  observe(seen: Observation): void {
    if (seen.kind !== "text") this.flush();
    switch (seen.kind) {
      case "text":
        this.#goOn();
        this.#lastText = seen.text;
        return this.#text.push(seen.text);
      case "final_text":
        this.error = this.retrying = undefined;
        if (!seen.text.trimEnd().endsWith(this.#lastText.trim() || "\0"))
          this.#takeText(`${seen.text}\n`);
        return;
      case "thinking":
        this.#goOn();
        this.#record("thinking", seen.text);
        return;
      case "signal":
        this.toolSignal = seen.signal;
        return;
      case "tool_start":
        return this.#startTool(
          seen.id,
          oneLine(this.#to.redact(seen.name), DETAIL_LIMIT),
          seen.input,
        );
      case "tool_end":
        return this.#endTool(seen.id, seen.output);
      case "spend":
        if (seen.id === undefined || seen.id !== this.#lastSpendId)
          this.#setSpend(sum(this.spend, seen.spend));
        this.#lastSpendId = seen.id;
        return;
      case "total_spend":
        return this.#setSpend(seen.spend);
      case "usage":
        this.limit = undefined;
        this.usage = [
          ...this.usage.filter((old) => !seen.readings.some(({ window }) => window === old.window)),
          ...seen.readings,
        ];
        return;
      case "limit":
        this.limit = { window: seen.window, resetsAt: seen.resetsAt };
        return;
      case "retry":
        this.retrying = this.#noteError(seen.error);
        return;
      case "error": {
        const error = this.#noteError(seen.error);
        // Claude reports one error twice, with different facts.
        const isRepeat = error.message === this.error?.message;
        this.error = { ...error, cause: error.cause ?? (isRepeat ? this.error?.cause : undefined) };
        return;
      }
      case "delegating":
        this.#delegating = seen.active;
        return;
      case "finished":
        this.#finished = true;
    }
  }

  stderr(lines: string): void {
    const text = this.#to.redact(lines);
    this.stderrTail = appended(this.stderrTail, text);
    this.#to.transcript.add("stderr", text);
  }

  flush(): void {
    this.#text.flush();
  }

  #goOn(): void {
    this.error = this.retrying = undefined;
    this.#finished = false;
  }

  #takeText(lines: string): void {
    const text = this.#record("text", lines);
    this.signals.push(text);
    this.textTail = appended(this.textTail, text);
  }

  #record(kind: "text" | "thinking" | "error", raw: string): string {
    const text = this.#to.redact(raw);
    this.#to.transcript.add(kind, text);
    if (kind === "error" || this.#to.narrate) {
      this.#to.onActivity({ kind: "progress", progressType: kind, detail: detailOf(text) });
    }
    return text;
  }

  #noteError(error: ProviderError): ProviderError {
    const message = clip(this.#to.redact(error.message.trim()), TAIL_LIMIT);
    if (message !== (this.error ?? this.retrying)?.message) this.#record("error", message);
    return { ...error, message };
  }

  #startTool(id: string, name: string, input: unknown): void {
    this.#goOn();
    this.#tools.set(id, name);
    const text = clip(this.#to.redact(describeInput(input)), TOOL_TEXT_LIMIT);
    const detail = detailOf(text);
    this.#to.transcript.add("tool", text, name);
    this.#to.onActivity({ kind: "tool", phase: "start", name, detail });
    if (this.#to.narrate) {
      this.#to.onActivity({
        kind: "progress",
        progressType: "tool_use",
        detail: `${name} ${detail}`.trim(),
      });
    }
  }

  #endTool(id: string, output: string | undefined): void {
    const name = this.#tools.get(id);
    if (name === undefined) return;
    this.#tools.delete(id);
    if (output)
      this.#to.transcript.add("tool_output", clip(this.#to.redact(output), TOOL_TEXT_LIMIT), name);
    this.#to.onActivity({ kind: "tool", phase: "end", name });
  }

  #setSpend(spend: Spend): void {
    this.spend = spend;
    this.#to.onActivity({
      kind: "tokens",
      inputTokens: spend.inputTokens,
      outputTokens: spend.outputTokens,
    });
  }
}

function appended(tail: string, text: string): string {
  return (tail + text.slice(-TAIL_LIMIT)).slice(-TAIL_LIMIT);
}

function detailOf(text: string): string {
  return oneLine(text.slice(0, TOOL_TEXT_LIMIT), DETAIL_LIMIT);
}

function describeInput(input: unknown): string {
  const fields = new Map<string, unknown>(input instanceof Object ? Object.entries(input) : []);
  const telling = TELLING_FIELDS.map((name) => fields.get(name)).find(
    (value) => typeof value === "string",
  );
  return telling ?? (fields.size > 0 ? JSON.stringify(input) : "");
}

function sum(one: Spend, other: Spend): Spend {
  return {
    inputTokens: one.inputTokens + other.inputTokens,
    outputTokens: one.outputTokens + other.outputTokens,
    costUsd: other.costUsd === undefined ? one.costUsd : (one.costUsd ?? 0) + other.costUsd,
  };
}

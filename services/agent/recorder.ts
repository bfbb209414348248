import type { AgentActivity, Spend } from "../../schemas/agent.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Redact } from "../system/secrets.ts";
import { clip, type TranscriptWriter } from "./transcript-writer.ts";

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

interface Outlets {
  redact: Redact;
  transcript: TranscriptWriter;
  onActivity: (activity: AgentActivity) => void;
  /** Whether text, thinking and tool calls are reported as progress. Errors always are. */
  narrate: boolean;
}

export type Recorder = ReturnType<typeof createRecorder>;

/** Passes on what an agent says and does. Text is redacted before it is cut, so no secret is halved. */
export function createRecorder({ redact, transcript, onActivity, narrate }: Outlets) {
  const runningTools = new Map<string, string>();
  return {
    redact,

    /** Takes text that is already redacted. */
    record(kind: "text" | "thinking" | "error" | "stderr", text: string): void {
      transcript.add(kind, text);
      if (kind === "error" || (narrate && kind !== "stderr")) {
        onActivity({ kind: "progress", progressType: kind, detail: detailOf(text) });
      }
    },

    toolStarted(id: string, toolName: string, input: unknown): void {
      const name = detailOf(redact(toolName));
      const text = clip(redact(describeInput(input)), TOOL_TEXT_LIMIT);
      const detail = detailOf(text);
      runningTools.set(id, name);
      transcript.add("tool", text, name);
      onActivity({ kind: "tool", phase: "start", name, detail });
      if (narrate)
        onActivity({
          kind: "progress",
          progressType: "tool_use",
          detail: `${name} ${detail}`.trim(),
        });
    },

    toolEnded(id: string, output: string | undefined): void {
      const name = runningTools.get(id);
      if (name === undefined) return;
      runningTools.delete(id);
      if (output) transcript.add("tool_output", clip(redact(output), TOOL_TEXT_LIMIT), name);
      onActivity({ kind: "tool", phase: "end", name });
    },

    spent({ inputTokens, outputTokens }: Spend): void {
      onActivity({ kind: "tokens", inputTokens, outputTokens });
    },
  };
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

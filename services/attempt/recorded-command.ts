import { StringDecoder } from "node:string_decoder";
import { LineBuffer } from "../../providers/reading/lines.ts";
import type { Transcript } from "../../schemas/agent.ts";
import { plain } from "../../schemas/text.ts";
import { TranscriptWriter } from "../agent/transcript-writer.ts";
import { newTranscriptPath, readTranscripts } from "../agent/transcripts.ts";
import { failureExcerpt } from "../events/failure-excerpt.ts";
import type { ShellResult } from "../process/run-shell.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { redactor } from "../system/secrets.ts";
import { type CommandRequest, runCommandIn } from "../workspace/run-in.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** It fits into the retry's prompt whole. */
const EXCERPT_LENGTH = 2200;

/** Runs verify and keeps its output as a transcript. After a failure, `outputTail` shows the error. */
export async function runRecorded(
  paths: BacklogPaths,
  workspace: Workspace,
  command: string,
  { baseline, ...request }: CommandRequest & { baseline?: boolean },
): Promise<ShellResult> {
  const redact = redactor(workspace.settings.secrets);
  const file = newTranscriptPath(paths, nameFor(request.itemId));
  const provider = baseline ? "verify without the item" : "verify";
  const transcript = new TranscriptWriter(file, { startedAt: new Date().toISOString(), provider });
  // Whole lines are redacted, so that no secret is split between two chunks.
  const lines = new LineBuffer((text) => transcript.add("text", redact(plain(text))));
  const decoder = new StringDecoder();
  const onOutput = (chunk: Buffer) => lines.push(decoder.write(chunk));
  transcript.add("tool", redact(command), "$");
  let result: ShellResult | undefined;
  try {
    result = await runCommandIn(workspace, command, { ...request, onOutput });
  } finally {
    lines.flush();
    if (result)
      transcript.add("note", `It ${request.signal?.aborted ? "was stopped" : result.ending}.`);
    transcript.close();
  }
  if (result.passed) return result;
  const { entries = [] } =
    readVerifyOutputs(paths, request.itemId).find((one) => one.file === file) ?? {};
  const output = entries.flatMap(({ kind, text }) => (kind === "text" ? text : [])).join("");
  return {
    ...result,
    outputTail: failureExcerpt(output.trim(), EXCERPT_LENGTH) || result.outputTail,
  };
}

/** The output of each verify of an item, oldest first. */
export function readVerifyOutputs(paths: BacklogPaths, itemId: string): Transcript[] {
  return readTranscripts(paths, nameFor(itemId));
}

/** What an item's agents and its verifies have written, oldest first. */
export function readItemLog(paths: BacklogPaths, itemId: string): Transcript[] {
  return [...readTranscripts(paths, itemId), ...readVerifyOutputs(paths, itemId)].toSorted(
    (one, other) => (one.file < other.file ? -1 : 1),
  );
}

const nameFor = (itemId: string) => `${itemId}/verify`;

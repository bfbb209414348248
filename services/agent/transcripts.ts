import { statSync } from "node:fs";
import path from "node:path";
import {
  type Transcript,
  transcriptEntrySchema,
  transcriptHeaderSchema,
} from "../../schemas/agent.ts";
import { tryParseJson } from "../../schemas/json.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { listDirectory, readText, remove, timeName } from "../system/files.ts";
import { safeName } from "../system/safe-name.ts";

const MOST_FILES = 1000;
const MOST_BYTES = 200 * 1024 * 1024;

let lastStart = 0;

/** A new file name for one attempt. Names sort by age. */
export function newTranscriptPath(paths: BacklogPaths, itemId: string): string {
  lastStart = Math.max(Date.now(), lastStart + 1);
  return path.join(paths.transcripts, `${timeName(new Date(lastStart))}${suffixOf(itemId)}`);
}

/** Deletes the oldest transcripts, until the rest are few and small enough. */
export function pruneTranscripts(paths: BacklogPaths): void {
  let bytes = 0;
  for (const [newer, file] of transcriptFiles(paths).toReversed().entries()) {
    bytes += statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    if (newer >= MOST_FILES || bytes > MOST_BYTES) remove(file);
  }
}

/** An item's attempts, oldest first. One that is under way is given as far as it has got. */
export function readTranscripts(paths: BacklogPaths, itemId: string): Transcript[] {
  return transcriptFiles(paths, suffixOf(itemId)).flatMap((file) => {
    const [first, ...rest] = (readText(file) ?? "").split("\n").map(tryParseJson);
    const header = transcriptHeaderSchema.safeParse(first).data;
    const entries = rest.flatMap((line) => transcriptEntrySchema.safeParse(line).data ?? []);
    return header ? [{ ...header, file, entries }] : [];
  });
}

function suffixOf(itemId: string): string {
  return `.${safeName(itemId)}.ndjson`;
}

function transcriptFiles({ transcripts }: BacklogPaths, suffix = ".ndjson"): string[] {
  return listDirectory(transcripts)
    .filter((name) => name.endsWith(suffix))
    .toSorted()
    .map((name) => path.join(transcripts, name));
}

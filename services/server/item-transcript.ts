import type { Views } from "../../schemas/dashboard.ts";
import { tailOf } from "../../schemas/text.ts";
import { readTranscripts } from "../agent/transcripts.ts";
import type { BacklogPaths } from "../store/paths.ts";

const ATTEMPTS = 5;
const ENTRIES = 300;
const LONGEST_TEXT = 4000;
const LONGEST_TOOL_OUTPUT = 400;

/** As much of what the agent said and did as a page can show. */
export function transcriptTail(paths: BacklogPaths, itemId: string): Views["transcript"] {
  return readTranscripts(paths, itemId)
    .slice(-ATTEMPTS)
    .map(({ file: _file, entries, ...header }) => ({
      ...header,
      omitted: Math.max(0, entries.length - ENTRIES),
      entries: entries.slice(-ENTRIES).map((entry) => ({
        ...entry,
        text: tailOf(entry.text, entry.kind === "tool_output" ? LONGEST_TOOL_OUTPUT : LONGEST_TEXT),
      })),
    }));
}

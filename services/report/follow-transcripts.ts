import type { Transcript } from "../../schemas/agent.ts";
import { readItemLog } from "../attempt/recorded-command.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { fingerprint } from "../system/files.ts";
import { fileChanges } from "../events/file-changes.ts";

/** An item's transcripts so far, then what is added to them. `begins` marks an attempt's first part. */
export async function* followTranscripts(
  paths: BacklogPaths,
  itemId: string,
  signal: AbortSignal,
): AsyncGenerator<(Transcript & { begins: boolean })[]> {
  const given = new Map<string, number>();
  let lastSeen: string | undefined;
  for await (const _change of fileChanges(paths.transcripts, signal)) {
    const seen = [paths.transcripts, ...given.keys()].map(fingerprint).join();
    if (seen === lastSeen) continue;
    lastSeen = seen;
    yield readItemLog(paths, itemId).map((transcript) => {
      const { file, entries } = transcript;
      const from = given.get(file);
      given.set(file, entries.length);
      return { ...transcript, entries: entries.slice(from), begins: from === undefined };
    });
  }
}

import type { Transcript } from "../../schemas/agent.ts";
import { formatTime } from "../../schemas/format.ts";
import { oneLine, plain, dotted } from "../../schemas/text.ts";
import { readItemLog } from "../../services/attempt/recorded-command.ts";
import { BacklogStore } from "../../services/backlog/store.ts";
import { findItem } from "../../services/backlog/transitions.ts";
import type { BacklogPaths } from "../../services/store/paths.ts";
import { followTranscripts } from "../../services/report/follow-transcripts.ts";
import type { Colors, Output } from "../terminal/output.ts";

const OUTPUT_LINES_SHOWN = 8;

/** `rauf log --item`: what the agent said and did, and what verify printed. */
export async function showTranscripts(
  paths: BacklogPaths,
  itemId: string,
  { tail, follow }: { tail?: number; follow: boolean },
  out: Output,
): Promise<void> {
  const transcripts = readItemLog(paths, itemId);
  if (transcripts.length === 0 && itemId !== "review")
    findItem(new BacklogStore(paths).read(), itemId);
  const end = (lines: string[]) => lines.slice(Math.max(0, lines.length - (tail ?? Infinity)));
  if (!follow) {
    const lines = () =>
      end(
        transcripts
          .flatMap((one) => [heading(one, out.colors), ...body(one, out.colors), ""])
          .slice(0, -1),
      );
    out.show(transcripts, () =>
      transcripts.length > 0 ? lines().join("\n") : `No transcript of ${oneLine(itemId)} is kept.`,
    );
    return;
  }
  let first = true;
  for await (const parts of followTranscripts(paths, itemId, out.closed)) {
    const lines = parts.flatMap(({ begins, ...part }) =>
      out.json
        ? part.entries.map((entry) => JSON.stringify(entry))
        : [...(begins ? [heading(part, out.colors)] : []), ...body(part, out.colors)],
    );
    for (const line of first ? end(lines) : lines) out.print(line);
    first = false;
    await out.flush();
  }
}

function heading({ provider, model, startedAt }: Transcript, colors: Colors): string {
  return colors.bold(oneLine(`── ${dotted(provider, model, formatTime(startedAt))} ──`));
}

function body({ entries }: Transcript, colors: Colors): string[] {
  return entries.flatMap(({ kind, name, text }) => {
    const lines = plain(text).trimEnd().split("\n");
    switch (kind) {
      case "text":
        return lines;
      case "tool":
        return `${colors.cyan(`▸ ${oneLine(name ?? "tool")}`)} ${lines.join("\n  ")}`.split("\n");
      case "tool_output":
        return abridged(lines).map((line) => colors.dim(`  │ ${line}`));
      case "thinking":
      case "note":
        return lines.map((line) => colors.dim(line));
      case "error":
      case "stderr":
        return lines.map((line) => colors.red(`! ${line}`));
    }
  });
}

function abridged(lines: string[]): string[] {
  const hidden = lines.length - OUTPUT_LINES_SHOWN;
  const note = `… ${hidden} more lines, which --json has`;
  return hidden > 1 ? lines.toSpliced(OUTPUT_LINES_SHOWN / 2, hidden, note) : lines;
}

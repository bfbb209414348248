import type { EventOf, LoopEvent } from "../../schemas/events.ts";
import { formatCost, formatDuration } from "../../schemas/format.ts";
import type { Tone } from "../../schemas/state-labels.ts";
import { oneLine, plain, plural, dotted } from "../../schemas/text.ts";
import { describeEvent } from "../../services/events/event-text.ts";
import { failureExcerpt } from "../../services/events/failure-excerpt.ts";
import type { Colors } from "../terminal/output.ts";
import { paint } from "./tones.ts";

const OUTPUT_SHOWN = 500;
const INDENT = " ".repeat("00:00:00 x ".length);

/** The events that a person is told of without `--verbose`. */
const MARKS = new Map<LoopEvent["type"], [string, Tone]>([
  ["loop_started", ["●", "info"]],
  ["item_selected", ["→", "info"]],
  ["item_completed", ["✓", "success"]],
  ["item_retried", ["↻", "warning"]],
  ["item_blocked", ["✗", "danger"]],
  ["item_requeued", ["←", "neutral"]],
  ["item_parked", ["·", "neutral"]],
  ["needs_human", ["?", "warning"]],
  ["llm_stuck_warning", ["!", "warning"]],
  ["usage_limit_hit", ["!", "warning"]],
  ["backoff_start", ["…", "warning"]],
  ["sleep_start", ["…", "warning"]],
  ["sleep_end", ["●", "info"]],
  ["review_started", ["→", "info"]],
  ["review_completed", ["✓", "success"]],
  ["review_failed", ["✗", "danger"]],
  ["notice", ["·", "neutral"]],
  ["loop_completed", ["●", "info"]],
  ["loop_paused", ["●", "warning"]],
  ["loop_limited", ["●", "warning"]],
  ["loop_cancelled", ["●", "info"]],
  ["loop_error", ["●", "danger"]],
]);

export function isNarrated({ type }: LoopEvent): boolean {
  return MARKS.has(type);
}

/** The lines that an event leaves on the screen. */
export function narrate(event: LoopEvent, colors: Colors, verbose = false): string[] {
  const namesWorker = event.type === "llm_spawned" && event.worker !== undefined;
  if (!verbose && !namesWorker && !MARKS.has(event.type)) return [];
  const text = textOf(event);
  if (text === undefined) return [];
  const warns =
    (event.type === "notice" && event.level === "warning") ||
    (event.type === "item_blocked" && event.deferred);
  const [mark, tone] = warns
    ? (["!", "warning"] as const)
    : (MARKS.get(event.type) ?? [" ", "neutral"]);
  const clock = colors.dim(new Date(event.timestamp).toTimeString().slice(0, 8));
  const [first = "", ...more] = text.split("\n");
  return [
    `${clock} ${paint(colors, tone, mark)} ${MARKS.has(event.type) ? first : colors.dim(first)}`,
    ...more.map((line) => INDENT + line),
    ...notesOf(event).map((note) => INDENT + colors.yellow(`! ${oneLine(note)}`)),
    ...detailsOf(event).map((line) => INDENT + colors.dim(line)),
  ];
}

function textOf(event: LoopEvent): string | undefined {
  // A notice may hold commands to paste, on lines of their own.
  if (event.type === "notice") return plain(event.message);
  if (event.type === "item_completed") return describeEvent({ ...event, notes: undefined });
  if (event.type === "item_selected" && (event.attempt ?? 1) > 1) {
    return oneLine(`Item ${event.itemId}, attempt ${event.attempt}: ${event.title}`);
  }
  if (event.type === "item_blocked") {
    const outcome = event.deferred ? "deferred" : "blocked";
    return oneLine(`Item ${event.itemId} ${outcome}: ${event.reason.split("\n", 1).join()}`, 1000);
  }
  if (event.type === "item_retried" && event.conflict) {
    return oneLine(`Item ${event.itemId} goes back to its agent: ${event.reason}`, 1000);
  }
  if (event.type !== "llm_tool_activity") return describeEvent(event);
  const { itemId, toolName, detail = "", phase } = event;
  return phase === "start" ? oneLine(`${itemId}: ${toolName} ${detail}`, 200) : undefined;
}

function notesOf(event: LoopEvent): string[] {
  return event.type === "item_completed" ? (event.notes ?? []) : [];
}

function detailsOf(event: LoopEvent): string[] {
  switch (event.type) {
    case "item_completed":
      return [oneLine(event.summary ?? "", 300), landing(event)].filter(Boolean);
    case "item_blocked":
      return quotedError(event.reason.split("\n").slice(1));
    case "item_retried":
      return quotedError((event.stdoutTail ?? event.stderrTail ?? "").split("\n"));
    default:
      return [];
  }
}

function quotedError(lines: string[]): string[] {
  const shown = failureExcerpt(lines.filter((line) => line.trim()).join("\n"), OUTPUT_SHOWN);
  return shown
    .split("\n")
    .filter(Boolean)
    .map((line) => `│ ${oneLine(line, 200)}`);
}

function landing(event: EventOf<"item_completed">): string {
  const { commitSha, filesChanged, verified, durationMs, costUsd } = event;
  return dotted(
    commitSha && oneLine(commitSha).slice(0, 7),
    filesChanged === 0 ? "no files changed" : filesChanged && plural(filesChanged, "file"),
    verified !== undefined && (verified ? "verified" : "not verified"),
    durationMs !== undefined && formatDuration(durationMs),
    costUsd && formatCost(costUsd),
  );
}

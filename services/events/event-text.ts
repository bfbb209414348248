import type { EventBody } from "../../schemas/events.ts";
import { formatDuration, formatTime } from "../../schemas/format.ts";
import { oneLine, plural } from "../../schemas/text.ts";

const LONGEST = 1000;
const WINDOWS = { "5h": "5-hour", "7d": "weekly" };

/**
 * An event as one line of plain text, or `undefined` for telemetry and transitions. Status is read
 * back from these lines when `state.json` is missing: see `status-from-log.ts`.
 */
export function describeEvent(event: EventBody): string | undefined {
  const text = sentence(event);
  return text === undefined ? undefined : oneLine(text, LONGEST);
}

function sentence(event: EventBody): string | undefined {
  switch (event.type) {
    case "loop_started":
      return `Loop started (maxIterations=${event.maxIterations})${after(" with ", event.provider)}${after(" on ", event.branch)}${event.restored ? ", continuing an interrupted run" : ""}`;
    case "iteration_start":
      return `--- Iteration ${event.iteration} / ${event.maxIterations} ---`;
    case "item_selected":
      return `Item ${event.itemId} started: ${event.title}`;
    case "llm_spawned":
      return `Spawning ${event.provider} for ${subject(event)}${event.policy ? ` [${event.policy}]` : ""}${after(" with model ", event.model)}${after(" on the worker ", event.worker)}`;
    case "llm_exited":
      return `${event.provider} ${event.timedOut ? "timed out" : `exited with code ${event.exitCode}`} on ${subject(event)} after ${formatDuration(event.durationMs)}`;
    case "probe_finished":
      return `Tested the account of ${event.provider}, after its error on item ${event.itemId}`;
    case "signal_parsed":
      return `Signal for ${subject(event)}: ${event.signal}${after(": ", event.reason)}`;
    case "verify_started":
      return `Verifying ${verified(event)}${after(" on the worker ", event.worker)}: ${event.command}`;
    case "verify_finished":
      return `Verify ${event.passed ? "passed" : "failed"} for ${verified(event)} in ${formatDuration(event.durationMs)}`;
    case "item_completed":
      return `Item ${event.itemId} completed: ${event.title}${after(". ", event.notes?.join(" "))}`;
    case "item_blocked":
      return `Item ${event.itemId} blocked: ${event.deferred ? "(deferred) " : ""}${event.reason}`;
    case "item_retried":
      if (event.conflict || event.reworded)
        return `Item ${event.itemId} goes back to its agent${after(": ", event.reason)}`;
      return `Item ${event.itemId} failed attempt ${event.failures ?? event.attempt} of ${event.maxRetries}${after(": ", event.reason)}`;
    case "item_requeued":
      return `Item ${event.itemId} is pending again: ${event.reason}`;
    case "item_parked":
      return `Item ${event.itemId} has its edits parked${after(": ", event.files)}. See them: git show ${event.ref}`;
    case "needs_human":
      return `Item ${event.itemId} needs human input: ${event.reason}`;
    case "usage_limit_hit":
      return `The ${WINDOWS[event.limitType]} usage limit${after(" of ", event.provider)} is reached${after("; it resets at ", event.resetsAt && formatTime(event.resetsAt))}`;
    case "usage_limit_cleared":
      return `The ${WINDOWS[event.limitType]} usage limit${after(" of ", event.provider)} has reset`;
    case "backoff_start":
      return `Waiting until ${formatTime(event.until)}, and charging no item: ${event.reason}`;
    case "sleep_start":
      return `Sleeping until ${formatTime(event.sleepUntil)}: ${event.reason}`;
    case "sleep_end":
      return "Woke up";
    case "review_started":
      return `Review started on ${plural(event.completedItemIds.length, "item")}`;
    case "review_completed":
      return `Review completed with ${plural(event.itemsCreated, "new item")}${after(": ", event.summary)}`;
    case "review_failed":
      return `Review failed: ${event.reason}`;
    case "llm_stuck_warning":
      return `The agent on ${subject(event)} has been silent for ${formatDuration(event.silentMs)}`;
    case "notice":
      return `${event.level === "warning" ? "Warning" : "Note"}: ${event.message}`;
    case "loop_completed":
      if (event.limited) return undefined;
      return `Loop completed: ${event.completedCount} done, ${event.blockedCount} blocked${event.needsHumanCount ? `, ${event.needsHumanCount} awaiting an answer` : ""}`;
    case "loop_paused":
      return `Loop paused: item ${event.itemId} awaits an answer`;
    case "loop_limited":
      return `Loop halted (${event.status}): ${event.reason}`;
    case "loop_error":
      return `Loop error: ${event.error}`;
    case "loop_cancelled":
      return "Loop cancelled";
    case "llm_tool_activity":
    case "llm_token_update":
    case "llm_progress":
    case "state_changed":
      return undefined;
  }
}

function after(lead: string, text: string | undefined): string {
  return text ? `${lead}${text}` : "";
}

function subject({ itemId, review }: { itemId: string; review?: boolean }): string {
  return review ? "the review" : `item ${itemId}`;
}

function verified(event: { itemId: string; baseline?: boolean }): string {
  return event.baseline ? `the tree without item ${event.itemId}` : `item ${event.itemId}`;
}

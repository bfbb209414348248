import type { AttemptSpan } from "../../../schemas/timeline.ts";
import type { ItemStanding } from "../../../schemas/report.ts";
import { STATE_LABELS, type Tone } from "../../../schemas/state-labels.ts";
import type { DerivedStatus } from "../../../schemas/status.ts";

export type AnyOutcome = ItemStanding | NonNullable<AttemptSpan["outcome"]> | "review_failed";

export const OUTCOMES: Record<AnyOutcome, { label: string; tone: Tone | "deferred" | "retried" }> =
  {
    in_progress: { label: "Running", tone: "info" },
    needs_human: { label: "Question", tone: "warning" },
    blocked: { label: "Blocked", tone: "danger" },
    deferred: { label: "Deferred", tone: "deferred" },
    rejected: { label: "Rejected", tone: "neutral" },
    stuck: { label: "Held up", tone: "neutral" },
    pending: { label: "Pending", tone: "neutral" },
    done: { label: "Done", tone: "success" },
    failed: { label: "Retried", tone: "retried" },
    conflict: { label: "Conflict", tone: "retried" },
    review_failed: { label: "Failed", tone: "danger" },
    interrupted: { label: "Interrupted", tone: "neutral" },
  };

export function OutcomeBadge({ outcome = "in_progress" }: { outcome?: AnyOutcome }) {
  const { label, tone } = OUTCOMES[outcome];
  return <span class={`badge ${tone}`}>{label}</span>;
}

export function StateBadge({ status }: { status: DerivedStatus }) {
  const { done, total, rejected = 0 } = status.backlogSummary;
  const blocked = status.backlogSummary.blocked - rejected;
  // The contract's COMPLETE says only that the run found nothing more that it could do.
  const { label, tone } =
    status.loopState === "COMPLETE" && done + rejected < total
      ? {
          label:
            blocked > 0 ? `Ended, ${blocked} blocked` : `Ended, ${total - done - rejected} to do`,
          tone: "warning",
        }
      : STATE_LABELS[status.loopState];
  return (
    <span class={`badge loop-state ${tone} ${status.lock.alive ? "alive" : ""}`}>{label}</span>
  );
}

export function Legend({ outcomes }: { outcomes: AnyOutcome[] }) {
  return (
    <span class="legend">
      {outcomes.map((outcome) => (
        <span class={`dot ${OUTCOMES[outcome].tone}`}>{OUTCOMES[outcome].label}</span>
      ))}
    </span>
  );
}

export function BacklogProgress({ status }: { status: DerivedStatus }) {
  const {
    backlogSummary: summary,
    lock: { alive: running },
  } = status;
  const { done, inProgress, needsHuman, blocked, deferred, total } = summary;
  const parts = {
    success: done,
    [running ? "info" : "neutral"]: inProgress,
    warning: needsHuman,
    deferred,
    danger: blocked - needsHuman - deferred - (summary.rejected ?? 0),
  };
  return (
    <div
      class="progress"
      role="progressbar"
      aria-label="Items done"
      aria-valuenow={done}
      aria-valuemax={total}
    >
      {Object.entries(parts).map(([tone, count]) => (
        <span class={tone} style={{ width: `${(100 * count) / (total || 1)}%` }} />
      ))}
    </div>
  );
}

import type { Attempt } from "../../../schemas/timeline.ts";
import type { Outcome } from "../../../schemas/report.ts";
import { STATE_LABELS, type Tone } from "../../../schemas/state-labels.ts";
import type { BacklogSummary, DerivedStatus } from "../../../schemas/status.ts";

export type AnyOutcome = Outcome | NonNullable<Attempt["outcome"]>;

export const OUTCOMES: Record<AnyOutcome, { label: string; tone: Tone }> = {
  in_progress: { label: "Running", tone: "info" },
  needs_human: { label: "Question", tone: "warning" },
  blocked: { label: "Blocked", tone: "danger" },
  deferred: { label: "Deferred", tone: "danger" },
  stuck: { label: "Held up", tone: "neutral" },
  pending: { label: "Pending", tone: "neutral" },
  done: { label: "Done", tone: "success" },
  failed: { label: "Failed", tone: "danger" },
  conflict: { label: "Conflict", tone: "neutral" },
  interrupted: { label: "Interrupted", tone: "neutral" },
};

export function OutcomeBadge({ outcome = "in_progress" }: { outcome?: AnyOutcome }) {
  const { label, tone } = OUTCOMES[outcome];
  return <span class={`badge ${tone}`}>{label}</span>;
}

export function StateBadge({ status }: { status: DerivedStatus }) {
  const { label, tone } = STATE_LABELS[status.loopState];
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

export function Progress({ summary }: { summary: BacklogSummary }) {
  const { done, inProgress, needsHuman, blocked, total } = summary;
  const parts = {
    success: done,
    info: inProgress,
    warning: needsHuman,
    danger: blocked - needsHuman,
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

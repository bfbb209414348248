import type { DerivedLoopState } from "./status.ts";

export type Tone = "neutral" | "info" | "success" | "warning" | "danger";

/** How the terminal and the dashboard name and colour each state. */
export const STATE_LABELS: Record<DerivedLoopState, { label: string; tone: Tone }> = {
  IDLE: { label: "Idle", tone: "neutral" },
  RUNNING: { label: "Running", tone: "info" },
  REVIEWING: { label: "Reviewing", tone: "info" },
  PAUSED: { label: "Paused", tone: "info" },
  COMPLETE: { label: "Complete", tone: "success" },
  PAUSED_HUMAN: { label: "Needs Human", tone: "warning" },
  PAUSED_USAGE_LIMIT: { label: "Usage Limit (Paused)", tone: "warning" },
  LIMIT_REACHED: { label: "Limit Reached", tone: "warning" },
  SLEEPING_LIMIT: { label: "Sleeping (Limit)", tone: "warning" },
  WEEKLY_LIMIT: { label: "Weekly Limit", tone: "warning" },
  ERROR: { label: "Error", tone: "danger" },
  NOT_INSTALLED: { label: "Not Installed", tone: "neutral" },
};

/** One word for a state of the item's chart, such as `checking.verifying`. */
export function stageOf(state: string): string {
  const name = state.slice(state.lastIndexOf(".") + 1);
  return name === "executing" ? "working" : name.replaceAll("_", " ");
}

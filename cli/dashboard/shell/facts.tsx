import { formatCost, formatCount, formatDuration } from "../../../schemas/format.ts";
import type { DerivedStatus } from "../../../schemas/status.ts";
import { useNow } from "./live.ts";

/** The figures of a run, on one line. */
export function RunFacts({ status, brief }: { status: DerivedStatus; brief?: boolean }) {
  const { backlogSummary, lock, startedAt, elapsed, costUsd, iteration, maxIterations } = status;
  const now = useNow(lock.alive);
  const ms = lock.alive && startedAt ? now - Date.parse(startedAt) : (elapsed ?? 0) * 1000;
  const tokens = (status.inputTokens ?? 0) + (status.outputTokens ?? 0);
  return (
    <p class="facts">
      <span>
        <b>{backlogSummary.done}</b> of {backlogSummary.total} done
      </span>
      {startedAt && <span>{formatDuration(ms)}</span>}
      {!!costUsd && (
        <span>
          {formatCost(costUsd)}
          {status.costIsEstimate && " at API prices"}
        </span>
      )}
      {!brief && tokens > 0 && <span>{formatCount(tokens)} tokens</span>}
      {!brief && !!iteration && (
        <span>
          iteration {iteration} of {maxIterations}
        </span>
      )}
      {!brief && status.branch && <code class="clip">{status.branch}</code>}
    </p>
  );
}

import type { RunSummary, Views } from "../../../schemas/dashboard.ts";
import { formatDuration, formatTime } from "../../../schemas/format.ts";
import { someOf } from "../../../schemas/text.ts";
import { useNow } from "../shell/live.ts";

const WARNINGS_SHOWN = 3;

/** What a run has to say besides its figures. `status` is absent for an earlier run. */
export function RunNotices({ run, status }: { run: RunSummary; status?: Views["status"] }) {
  const { ending, wait, warnings } = run;
  const warning = (text: string) => <p class="callout warning">{text}</p>;
  return (
    <>
      {status?.stopping && status.activeItems.length > 0 && (
        <p class="callout info">Stopping. No further item will start.</p>
      )}
      {status?.elsewhere?.map(({ branch, itemIds }) => (
        <p class="callout info">
          Done on {branch}, which is not merged here: {someOf(itemIds)}.
        </p>
      ))}
      {wait && <Wait {...wait} />}
      {ending?.type === "loop_limited" && !ending.sleepUntil && warning(ending.reason)}
      {ending?.type === "loop_limited" && ending.sleepUntil && (
        <Wait lead="The limit lasts until" until={ending.sleepUntil} reason={ending.reason} />
      )}
      {ending?.type === "loop_error" && !status && <p class="callout danger">{ending.error}</p>}
      {warnings.slice(0, WARNINGS_SHOWN).map(warning)}
      {warnings.length > WARNINGS_SHOWN && (
        <details class="more-warnings">
          <summary>{warnings.length - WARNINGS_SHOWN} more from this run</summary>
          {warnings.slice(WARNINGS_SHOWN).map(warning)}
        </details>
      )}
    </>
  );
}

function Wait({ lead, until, reason }: NonNullable<RunSummary["wait"]>) {
  const left = Date.parse(until) - useNow(true);
  return (
    <p class="callout warning wait">
      <b>
        {lead} {formatTime(until)}
        {left > 0 && `, in ${formatDuration(Math.ceil(left / 1000) * 1000)}`}.
      </b>{" "}
      {reason}
    </p>
  );
}

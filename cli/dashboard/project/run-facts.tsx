import { formatCost, formatCount, formatTime } from "../../../schemas/format.ts";
import { plural } from "../../../schemas/text.ts";
import { formatWorked } from "../../../schemas/timeline.ts";
import { useNow } from "../shell/live.ts";
import type { ProjectProps } from "./project.tsx";

/** The figures of the run that is chosen, and for the latest one those of the backlog too. */
export function RunFacts({ status, route }: ProjectProps) {
  const { backlogSummary, run, totals, iteration, maxIterations, costIsEstimate } = status;
  const now = useNow(run?.worked.since !== undefined);
  const latest = !route.run;
  const { costUsd, inputTokens = 0, outputTokens = 0 } = run?.spend ?? {};
  const basis = latest && costIsEstimate ? " at API prices" : "";
  return (
    <div class="run-facts">
      {latest && (
        <p class="facts backlog">
          <span>
            <b>{backlogSummary.done}</b> of {backlogSummary.total} done
          </span>
          {totals && totals.runs > 1 && (
            <span>
              {formatWorked({ ms: totals.durationMs, endUnknown: totals.endUnknown })}
              {!!totals.costUsd && ` and ${formatCost(totals.costUsd)}`} over {totals.runs} runs
            </span>
          )}
          <code class="clip">{run?.started.branch ?? status.branch}</code>
          {status.pullRequests.map(({ number, url, state, seenAt }) => (
            <a class="pull-request" href={url} target="_blank" rel="noreferrer">
              Pull request #{number}, {state} as of {formatTime(seenAt)}
            </a>
          ))}
        </p>
      )}
      {run && (
        <p class="facts run">
          <b>{latest ? "This run" : `Run of ${formatTime(run.started.timestamp)}`}</b>
          {!latest && <span>{plural(run.landed, "item")} landed</span>}
          <span class="worked">{formatWorked(run.worked, now)}</span>
          {!!costUsd && <span class="cost">{formatCost(costUsd) + basis}</span>}
          {inputTokens > 0 && <span>{formatCount(inputTokens + outputTokens)} tokens</span>}
          {latest && !!iteration && (
            <span>
              iteration {iteration} of {maxIterations}
            </span>
          )}
          <span>{[run.started.provider, run.started.model].filter(Boolean).join(" · ")}</span>
          {run.started.eager && <span>eager</span>}
          {run.started.sandbox && <Sandbox {...run.started.sandbox} />}
        </p>
      )}
    </div>
  );
}

function Sandbox({ active, message }: { active: boolean; message: string }) {
  return (
    <details class="sandbox">
      <summary class={`dot ${active ? "success" : "warning"}`}>
        {active ? "Sandboxed" : "No sandbox"}
      </summary>
      {message}
    </details>
  );
}

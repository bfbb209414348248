import { formatCost } from "../../../schemas/format.ts";
import type { AttemptSpan } from "../../../schemas/timeline.ts";
import { type AnyOutcome, OutcomeBadge } from "../shell/badges.tsx";
import { clock, timeOf } from "../shell/clock.ts";
import { linkWith, RUN_START } from "../shell/route.ts";

/** All that the bars stand for, in words. */
export function AttemptList({ attempts, now }: { attempts: AttemptSpan[]; now: number }) {
  return (
    <div class="attempt-list">
      {attempts.map((attempt) => {
        const { seq, itemId, title, review, start, outcome, reason, spend, phases } = attempt;
        const workers = [...new Set(phases.flatMap(({ worker }) => worker ?? []))];
        const { buildsOn = [] } = attempt.selected ?? {};
        const failure = linkToFailure(attempt);
        return (
          <div key={seq}>
            <time>{clock(start)}</time>
            <span class="words">
              <a href={review ? undefined : linkWith({ item: itemId })}>
                <code>{itemId}</code> {title}
              </a>
              {outcome !== "done" && reason && <small class="clip">{reason}</small>}
              {attempt.landed?.notes?.map((note) => (
                <small class="note warning">{note}</small>
              ))}
            </span>
            <small>
              {failure && (
                <a class="failure" href={failure}>
                  Verify failed
                </a>
              )}
              {[
                buildsOn.length > 0 && `built on ${buildsOn.join(", ")}`,
                workers.length > 0 && `on ${workers.join(", ")}`,
                !!spend?.costUsd && formatCost(spend.costUsd),
                timeOf(attempt, now),
              ]
                .filter(Boolean)
                .join(" · ")}
            </small>
            <OutcomeBadge outcome={shownAs(attempt)} />
          </div>
        );
      })}
    </div>
  );
}

/** A review that failed is not tried again. */
export function shownAs({ review, outcome }: AttemptSpan): AnyOutcome {
  return review && outcome === "failed" ? "review_failed" : (outcome ?? "in_progress");
}

/** The address of the transition at which the attempt's verify failed, if its last one did. */
export function linkToFailure({ phases }: AttemptSpan): string | undefined {
  const result = phases.findLast((phase) => phase.result)?.result;
  if (!result || result.passed) return undefined;
  return linkWith({ ...RUN_START, tab: "inspector", verify: String(result.seq) });
}

import { formatCount, formatDuration } from "../../../schemas/format.ts";
import { stageOf } from "../../../schemas/state-labels.ts";
import { useNow } from "../shell/live.ts";
import { linkWith } from "../shell/route.ts";
import type { ProjectProps } from "./project.tsx";

/** What each item in flight is doing right now. */
export function ActiveItems({ status: { activeItems, activity, queue }, items }: ProjectProps) {
  const now = useNow(activeItems.length > 0);
  if (activeItems.length === 0) return null;
  return (
    <>
      <div class="workers">
        {activeItems
          .toSorted((a, b) => a.slot - b.slot)
          .map(({ itemId, state, attempt, startedAt }) => {
            const {
              doing,
              spend,
              buildsOn = [],
            } = activity.find((seen) => seen.itemId === itemId) ?? {};
            return (
              <a class="panel worker" key={itemId} href={linkWith({ item: itemId })}>
                <b class="clip">
                  <code>{itemId}</code> {items.find(({ id }) => id === itemId)?.title}
                </b>
                <p class="facts">
                  <span class="dot info alive">{stageOf(state)}</span>
                  <span>{formatDuration(now - Date.parse(startedAt))}</span>
                  {buildsOn.length > 0 && <span>builds on {buildsOn.join(", ")}</span>}
                  {attempt > 1 && <span>attempt {attempt}</span>}
                  {spend && (
                    <span>{formatCount(spend.inputTokens + spend.outputTokens)} tokens</span>
                  )}
                </p>
                <code class="doing clip">{doing}</code>
              </a>
            );
          })}
      </div>
      {queue.length > 0 && (
        <p class="chips merge-queue">
          <small>Merge queue, next to land first</small>
          {queue.map(({ itemId, stage }) => (
            <a class="chip" key={itemId} href={linkWith({ item: itemId })}>
              <code>{itemId}</code> {stage}
            </a>
          ))}
        </p>
      )}
    </>
  );
}

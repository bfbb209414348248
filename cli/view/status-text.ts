import type { Item } from "../../schemas/backlog.ts";
import { formatDuration, formatSpend, formatTime } from "../../schemas/format.ts";
import { failedCount } from "../../schemas/item-facts.ts";
import type { Report } from "../../schemas/report.ts";
import { stageOf } from "../../schemas/state-labels.ts";
import type { BacklogSummary, DerivedStatus } from "../../schemas/status.ts";
import { oneLine, plain, dotted } from "../../schemas/text.ts";
import { formatWorked } from "../../schemas/timeline.ts";
import type { BacklogPaths } from "../../services/store/paths.ts";
import { nextSteps, stoppedBecause } from "../../services/report/next-steps.ts";
import { elsewhereFacts } from "../../services/report/report-facts.ts";
import type { Colors } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import { stateLabel } from "./tones.ts";

export function statusText(
  paths: BacklogPaths,
  status: DerivedStatus,
  items: Item[],
  colors: Colors,
): string {
  const { iteration, maxIterations, elapsed, sleepUntil, health, lock, activeItems } = status;
  const since = (time: string) => formatDuration(Date.now() - Date.parse(time));
  const working = activeItems.map(({ itemId, state, attempt, provider, startedAt }) =>
    dotted(`${itemId} ${stageOf(state)}`, `attempt ${attempt}`, provider, since(startedAt)),
  );
  const rows: [string, string | false | null | undefined][] = [
    ["Backlog", status.loopState !== "NOT_INSTALLED" && backlogText(status.backlogSummary)],
    ...working.map((text): [string, string] => ["Item", text]),
    ["Item", working.length === 0 && lock.alive && status.currentItem],
    [
      "Agent",
      health &&
        `${health.stuckWarning ? "may be stuck: " : ""}last active ${since(health.lastActivityAt)} ago`,
    ],
    [lock.alive ? "Wakes" : "Resets", sleepUntil && formatTime(sleepUntil)],
    ["Review", status.reviewPending && "pending"],
    [status.elsewhere ? "Last run" : "Branch", status.branch],
    ...elsewhereFacts(status),
    ["Cost", formatSpend(status, status.costIsEstimate)],
  ];
  return [
    dotted(
      stateLabel(colors, status.loopState),
      iteration !== null && `iteration ${iteration} of ${maxIterations}`,
      elapsed !== null && formatWorked({ ms: elapsed * 1000, endUnknown: status.endUnknown }),
      lock.alive && `pid ${lock.pid}`,
    ),
    plain(stoppedBecause(paths, status) ?? ""),
    table(rows.flatMap(([label, text]) => (text ? [[colors.dim(label), oneLine(text)]] : []))),
    ...nextLines(nextSteps(paths, status, items), colors),
  ]
    .filter(Boolean)
    .join("\n");
}

export function backlogText(summary: BacklogSummary): string {
  const { done, total, inProgress, pending, needsHuman, deferred, rejected = 0 } = summary;
  const counted = (count: number, what: string) => count > 0 && `${count} ${what}`;
  return dotted(
    `${done}/${total} done`,
    counted(inProgress, "in progress"),
    counted(pending, "pending"),
    counted(needsHuman, "awaiting an answer"),
    counted(failedCount(summary), "blocked"),
    counted(deferred, "deferred"),
    counted(rejected, "rejected"),
  );
}

export function nextLines(steps: Report["next"], colors: Colors): string[] {
  return steps.map(({ what, command }) => `${oneLine(what)}: ${colors.bold(plain(command))}`);
}

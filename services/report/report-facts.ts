// The wording that the closing summary, the terminal report and the Markdown report share.
import { formatCost, formatSpend } from "../../schemas/format.ts";
import type { ItemReport, Outcome, Report } from "../../schemas/report.ts";
import type { Tone } from "../../schemas/state-labels.ts";
import { dotted, oneLine, plural } from "../../schemas/text.ts";
import { formatWorked } from "../../schemas/timeline.ts";

/** In the order in which they need a person. */
const UNFINISHED: { outcome: Outcome; heading: string; tone: Tone }[] = [
  { outcome: "needs_human", heading: "Needs your answer", tone: "warning" },
  { outcome: "blocked", heading: "Blocked", tone: "danger" },
  { outcome: "deferred", heading: "Deferred until you resume", tone: "warning" },
  { outcome: "rejected", heading: "Rejected", tone: "neutral" },
  { outcome: "stuck", heading: "Stuck behind another item", tone: "warning" },
  { outcome: "in_progress", heading: "In progress", tone: "info" },
  { outcome: "pending", heading: "Pending", tone: "neutral" },
];

export const DONE_COLUMNS = ["Commit", "Files", "Attempts", "Verify", "Time", "Cost"];

export function doneItems({ items }: Report): ItemReport[] {
  return items.filter(({ outcome }) => outcome === "done");
}

/** The groups that have items. Within one, those that were worked on come first. */
export function unfinishedGroups({ items }: Report) {
  const touched = (item: ItemReport) => Number(Boolean(item.parkedRef ?? item.reason));
  return UNFINISHED.map((group) => ({
    ...group,
    items: items
      .filter(({ outcome }) => outcome === group.outcome)
      .toSorted((a, b) => touched(b) - touched(a)),
  })).filter((group) => group.items.length > 0);
}

/** A done item's cells under `DONE_COLUMNS`. */
export function doneCells(item: ItemReport): string[] {
  const { commitSha, filesChanged, attempts, verify, costUsd } = item;
  const cost = costUsd === undefined ? undefined : formatCost(costUsd);
  const commit = commitSha && oneLine(commitSha).slice(0, 7);
  return [commit, filesChanged, attempts, verify, timeOf(item), cost].map((cell) =>
    String(cell ?? "-"),
  );
}

/** What has gone into an unfinished item. Empty if nothing has. */
export function effortText(item: ItemReport): string {
  const { attempts, verify, costUsd } = item;
  return dotted(
    attempts && plural(attempts, "attempt"),
    verify && `verify ${verify}`,
    attempts && timeOf(item),
    costUsd && formatCost(costUsd),
  );
}

export function progressText({ status, totals }: Report): string {
  const { done, total } = status.backlogSummary;
  const runs = totals.runs > 1 ? ` over ${totals.runs} runs` : "";
  return dotted(
    `${done} of ${plural(total, "item")} done`,
    totals.runs && `${timeOf(totals)}${runs}`,
    status.branch && `branch ${oneLine(status.branch)}`,
  );
}

/** Labelled facts about the whole, as far as there are any. */
export function closingFacts({ status, totals, review }: Report): [string, string][] {
  const found = review?.failed ? "failed" : plural(review?.itemsCreated ?? 0, "new item");
  const verdict = review && [found, oneLine(review.summary, 500)].filter(Boolean).join(": ");
  const facts: [string, string][] = [
    ["Review", status.reviewPending && !review?.failed ? "not finished yet" : (verdict ?? "")],
    ["Cost", formatSpend(totals, status.costIsEstimate)],
  ];
  return facts.filter(([, text]) => text !== "");
}

function timeOf({ durationMs: ms, endUnknown }: Partial<Report["totals"]>): string | undefined {
  return ms === undefined ? undefined : formatWorked({ ms, endUnknown });
}

// The wording that the closing summary, the terminal report and the Markdown report share.
import { formatCost, formatSpend } from "../../schemas/format.ts";
import type { ItemReport, ItemStanding, Report } from "../../schemas/report.ts";
import type { Tone } from "../../schemas/state-labels.ts";
import { dotted, oneLine, plural, someOf } from "../../schemas/text.ts";
import type { DerivedStatus } from "../../schemas/status.ts";
import { formatWorked } from "../../schemas/timeline.ts";

/** In the order in which they need a person. The `urgent` ones stand before the done items. */
const UNFINISHED: { outcome: ItemStanding; heading: string; tone: Tone; urgent?: true }[] = [
  { outcome: "needs_human", heading: "Needs your answer", tone: "warning", urgent: true },
  { outcome: "blocked", heading: "Blocked", tone: "danger", urgent: true },
  { outcome: "deferred", heading: "Deferred until you resume", tone: "warning", urgent: true },
  { outcome: "rejected", heading: "Rejected", tone: "neutral" },
  { outcome: "stuck", heading: "Stuck behind another item", tone: "warning" },
  { outcome: "in_progress", heading: "In progress", tone: "info" },
  { outcome: "pending", heading: "Pending", tone: "neutral" },
];

export const NOTES_HEADING = "Check before you merge";

export function notedItems({ items }: Report): ItemReport[] {
  return items.filter(({ notes }) => notes?.length);
}

export function doneItems({ items }: Report): ItemReport[] {
  return items.filter(({ outcome }) => outcome === "done");
}

/** The groups that have items. Within one, those that were worked on come first. */
export function unfinishedGroups({ items }: Report, { urgent }: { urgent: boolean }) {
  const touched = (item: ItemReport) => Number(Boolean(item.parkedRef ?? item.reason));
  return UNFINISHED.filter((group) => Boolean(group.urgent) === urgent)
    .map((group) => ({
      ...group,
      items: items
        .filter(({ outcome }) => outcome === group.outcome)
        .toSorted((a, b) => touched(b) - touched(a)),
    }))
    .filter((group) => group.items.length > 0);
}

/** An item's commits, and what has gone into it. Empty if nothing has. */
export function effortText(item: ItemReport): string {
  const { earlierCommits = [], commitSha = [], attempts, verify, costUsd } = item;
  const commits = [earlierCommits, commitSha].flat().map((sha) => oneLine(sha).slice(0, 7));
  return dotted(
    commits.join(", then "),
    attempts && plural(attempts, "attempt"),
    verify && (verify === "unchecked" ? "not verified" : `verify ${verify}`),
    attempts && timeOf(item),
    costUsd && formatCost(costUsd),
  );
}

/** The lines that say what an item has changed, and why. */
export function changeLines({ summary, feedback = [], files }: ItemReport): string[] {
  const names = files?.length
    ? `${plural(files.length, "file")}: ${someOf(files)}`
    : "No files changed";
  return [
    summary,
    ...feedback.map((text) => `Feedback: ${oneLine(text, 300)}`),
    files && names,
  ].flatMap((line) => (line ? oneLine(line) : []));
}

export function elsewhereFacts({ elsewhere = [] }: DerivedStatus): [string, string][] {
  return elsewhere.map(({ branch, itemIds }) => [
    "Elsewhere",
    oneLine(
      `${plural(itemIds.length, "item")} done on ${branch}, which is not merged: ${someOf(itemIds)}`,
    ),
  ]);
}

export function progressText({ status, totals }: Report): string {
  const { done, total } = status.backlogSummary;
  const runs = totals.runs > 1 ? ` over ${totals.runs} runs` : "";
  return dotted(
    `${done} of ${plural(total, "item")} done`,
    totals.runs && `${timeOf(totals)}${runs}`,
    !status.elsewhere?.some(({ branch }) => branch === status.branch) &&
      status.branch &&
      `branch ${oneLine(status.branch)}`,
  );
}

/** Labelled facts about the whole, as far as there are any. */
export function closingFacts({ status, totals, review, doneBefore }: Report): [string, string][] {
  const found = review?.failed ? "failed" : plural(review?.itemsCreated ?? 0, "new item");
  const verdict = review && [found, oneLine(review.summary, 500)].filter(Boolean).join(": ");
  const facts: [string, string][] = [
    ["Not listed", doneBefore ? `${plural(doneBefore, "item")} done before this branch began` : ""],
    ...elsewhereFacts(status),
    ["Review", status.reviewPending && !review?.failed ? "not finished yet" : (verdict ?? "")],
    ["Cost", formatSpend(totals, status.costIsEstimate)],
  ];
  return facts.filter(([, text]) => text !== "");
}

function timeOf({ durationMs: ms, endUnknown }: Partial<Report["totals"]>): string | undefined {
  return ms === undefined ? undefined : formatWorked({ ms, endUnknown });
}

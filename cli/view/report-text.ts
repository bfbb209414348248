import type { ItemReport, Report } from "../../schemas/report.ts";
import { dotted, someOf, oneLine, plain, plural } from "../../schemas/text.ts";
import type { Colors } from "../terminal/output.ts";
import { reasonExcerpt } from "../../services/events/failure-excerpt.ts";
import {
  closingFacts,
  changeLines,
  NOTES_HEADING,
  notedItems,
  doneItems,
  effortText,
  progressText,
  unfinishedGroups,
} from "../../services/report/report-facts.ts";
import { nextLines } from "./status-text.ts";
import { paint, stateLabel } from "./tones.ts";

const LISTED_IN_SUMMARY = 5;
const REASON_LENGTH = 600;

/** `rauf report`: every item. */
export function reportText(report: Report, colors: Colors): string {
  const done = doneItems(report);
  return paragraphs(
    headline(report, colors),
    ...unfinished(report, colors, { urgent: true, most: Infinity }),
    notes(report, colors),
    done.length > 0
      ? [colors.green(`Done (${done.length})`), ...done.flatMap((item) => itemLines(item, colors))]
      : [],
    ...unfinished(report, colors, { urgent: false, most: Infinity }),
    ending(report, colors),
  );
}

/** The end of a run: the same facts, without what the narration has just shown. */
export function summaryText(report: Report, colors: Colors): string {
  const done = doneItems(report);
  const ids = done.slice(0, 8).map(({ id }) => oneLine(id));
  const unchecked = done.filter(({ verify }) => verify === "unchecked").length;
  const checked =
    unchecked === 0
      ? "verified"
      : `${unchecked === done.length ? "" : `${unchecked} `}not verified`;
  const list = `${ids.join(", ")}${done.length > ids.length ? ", …" : ""}`;
  const landed = `${colors.green(`The run landed ${plural(done.length, "item")}`)}, ${checked}: ${list}`;
  return paragraphs(
    [...headline(report, colors), ...(done.length > 0 ? [landed] : [])],
    ...unfinished(report, colors, { urgent: true, most: LISTED_IN_SUMMARY }),
    notes(report, colors),
    ...unfinished(report, colors, { urgent: false, most: LISTED_IN_SUMMARY }),
    ending(report, colors),
  );
}

function headline(report: Report, colors: Colors): string[] {
  const { status, stoppedBecause } = report;
  const first = `${stateLabel(colors, status.loopState)} · ${progressText(report)}`;
  return stoppedBecause ? [first, plain(stoppedBecause)] : [first];
}

function unfinished(
  report: Report,
  colors: Colors,
  { urgent, most }: { urgent: boolean; most: number },
): string[][] {
  return unfinishedGroups(report, { urgent }).map(({ heading, tone, items }) => [
    paint(colors, tone, `${heading} (${items.length})`),
    ...items.slice(0, most).flatMap((item) => itemLines(item, colors)),
    ...(items.length > most ? [colors.dim(`  … and ${items.length - most} more`)] : []),
  ]);
}

function notes(report: Report, colors: Colors): string[] {
  const items = notedItems(report);
  const lines = items.flatMap((item) =>
    entry(
      item,
      (item.notes ?? []).map((note) => oneLine(note)),
      colors,
    ),
  );
  return items.length > 0 ? [colors.yellow(`${NOTES_HEADING} (${items.length})`), ...lines] : [];
}

function itemLines(item: ItemReport, colors: Colors): string[] {
  const { reason = "", parkedRef, next, outcome } = item;
  // The Markdown report leaves the workers out: they are host names, and it may be published.
  const effort = dotted(effortText(item), item.workers && oneLine(`on ${someOf(item.workers)}`));
  // What continues the others is said once: by their blocker, or by the last line.
  const own = outcome === "needs_human" || outcome === "blocked" || outcome === "deferred";
  const details = [
    ...(outcome === "needs_human"
      ? linesOf(reason)
      : linesOf(reasonExcerpt(reason, REASON_LENGTH))),
    ...changeLines(item),
    effort && colors.dim(effort),
    parkedRef && `${colors.dim("Its edits:")} git show ${oneLine(parkedRef)}`,
    own && next && `${colors.dim("Continue:")}  ${plain(next)}`,
  ];
  return entry(
    item,
    details.flatMap((line) => line || []),
    colors,
  );
}

function entry({ id, title }: ItemReport, details: string[], colors: Colors): string[] {
  return [
    `  ${colors.bold(oneLine(id))}  ${oneLine(title)}`,
    ...details.map((line) => `       ${line}`),
  ];
}

function linesOf(text: string): string[] {
  return plain(text)
    .split("\n")
    .filter((line) => line.trim());
}

function ending(report: Report, colors: Colors): string[] {
  return [
    ...closingFacts(report).map(([label, text]) => `${label}: ${text}`),
    ...nextLines(report.next, colors),
  ];
}

function paragraphs(...blocks: string[][]): string {
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

import type { ItemReport, Report } from "../../schemas/report.ts";
import { oneLine, plain, plural, tailOf } from "../../schemas/text.ts";
import type { Colors } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import {
  closingFacts,
  DONE_COLUMNS,
  doneCells,
  doneItems,
  effortText,
  progressText,
  unfinishedGroups,
} from "../../services/report/report-facts.ts";
import { nextLines } from "./status-text.ts";
import { paint, stateLabel } from "./tones.ts";

const LISTED_IN_SUMMARY = 5;
const REASON_LINES = 6;

/** `rauf report`: every item. */
export function reportText(report: Report, colors: Colors): string {
  const done = doneItems(report);
  const rows = done.map((item) => [oneLine(item.id), ...doneCells(item), oneLine(item.title)]);
  const heading = ["Item", ...DONE_COLUMNS, "Title"].map((cell) => colors.dim(cell));
  return paragraphs(
    headline(report, colors),
    done.length > 0 ? [colors.green(`Done (${done.length})`), table([heading, ...rows])] : [],
    ...unfinished(report, colors, Infinity),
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
    ...unfinished(report, colors, LISTED_IN_SUMMARY),
    ending(report, colors),
  );
}

function headline(report: Report, colors: Colors): string[] {
  const { status, stoppedBecause } = report;
  const first = `${stateLabel(colors, status.loopState)} · ${progressText(report)}`;
  return stoppedBecause ? [first, plain(stoppedBecause)] : [first];
}

function unfinished(report: Report, colors: Colors, most: number): string[][] {
  return unfinishedGroups(report).map(({ heading, tone, items }) => [
    paint(colors, tone, `${heading} (${items.length})`),
    ...items.slice(0, most).flatMap((item) => itemLines(item, colors)),
    ...(items.length > most ? [colors.dim(`  … and ${items.length - most} more`)] : []),
  ]);
}

function itemLines(item: ItemReport, colors: Colors): string[] {
  const { id, title, reason, parkedRef, next, outcome } = item;
  const effort = effortText(item);
  // What continues the others is said once: by their blocker, or by the last line.
  const own = outcome === "needs_human" || outcome === "blocked" || outcome === "deferred";
  const details = [
    ...(outcome === "needs_human" ? linesOf(reason) : shortened(linesOf(reason))),
    effort && colors.dim(effort),
    parkedRef && `${colors.dim("Its edits:")} git show ${oneLine(parkedRef)}`,
    own && next && `${colors.dim("Continue:")}  ${plain(next)}`,
  ];
  return [
    `  ${colors.bold(oneLine(id))}  ${oneLine(title)}`,
    ...details.filter(Boolean).map((line) => `       ${line}`),
  ];
}

function linesOf(text = ""): string[] {
  return plain(text)
    .split("\n")
    .filter((line) => line.trim());
}

/** A failed verify's reason is a sentence and then its output, of which the end matters. */
function shortened([first, ...output]: string[]): string[] {
  if (first === undefined) return [];
  const shown = output.slice(-REASON_LINES).map((line) => tailOf(line, 200));
  return [first, ...(output.length > shown.length ? ["…"] : []), ...shown];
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

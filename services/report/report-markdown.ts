import type { ItemReport, Report } from "../../schemas/report.ts";
import { STATE_LABELS } from "../../schemas/state-labels.ts";
import { fenced, oneLine, plain } from "../../schemas/text.ts";
import { reasonExcerpt } from "../events/failure-excerpt.ts";
import {
  closingFacts,
  changeLines,
  NOTES_HEADING,
  notedItems,
  doneItems,
  effortText,
  progressText,
  unfinishedGroups,
} from "./report-facts.ts";

/** The report for a pull request. Its commands are for the project folder, wherever that is. */
export function reportMarkdown(report: Report, projectPath: string): string {
  const unfinished = (urgent: boolean) =>
    unfinishedGroups(report, { urgent }).flatMap(({ heading, items }) =>
      section(heading, items, (item) => listEntry(item, projectPath)),
    );
  const { label } = STATE_LABELS[report.status.loopState];
  return [
    `## ${escape(report.project) || "Backlog"}`,
    `**${label}** · ${escape(progressText(report))}`,
    report.stoppedBecause && codeBlock(report.stoppedBecause),
    ...unfinished(true),
    ...section(NOTES_HEADING, notedItems(report), (item) => listed(item, "", item.notes ?? [])),
    ...section("Done", doneItems(report), (item) =>
      listed(item, effortText(item), changeLines(item)),
    ),
    ...unfinished(false),
    ...closingFacts(report).map(([name, text]) => `**${name}:** ${escape(text)}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function section(
  heading: string,
  items: ItemReport[],
  entry: (item: ItemReport) => string,
): string[] {
  return items.length > 0 ? [`### ${heading} (${items.length})`, items.map(entry).join("\n")] : [];
}

/** The lines follow a break, since at the start of a line a number or a dash is markup. */
function listed({ id, title }: ItemReport, aside: string, lines: string[]): string {
  const head = `- **${escape(id)}** ${escape(title)}${aside && ` (${escape(aside)})`}`;
  return [head, ...lines.map(escape)].join("<br>");
}

function listEntry(item: ItemReport, projectPath: string): string {
  const head = listed(item, effortText(item), changeLines(item));
  if (item.outcome === "stuck") return `${head}. ${escape(item.reason ?? "")}`;
  const commands = [
    item.parkedRef && `git show ${item.parkedRef}`,
    item.outcome !== "pending" && item.next,
  ];
  const blocks = [
    item.reason && reasonExcerpt(item.reason, 2400),
    commands.filter(Boolean).join("\n").replaceAll(projectPath, "."),
  ];
  return [
    head,
    ...blocks.flatMap((text) => (text ? codeBlock(text).replace(/^/gm, "  ") : [])),
  ].join("\n");
}

/**
 * Keeps text from being markup. On a forge a backslash does not stop `@name` from notifying a person
 * or `fixes #1` from closing an issue, so a zero-width space breaks those up.
 */
function escape(text: string): string {
  return oneLine(text)
    .replace(/[\\`*_[\]<>|~&$]/g, "\\$&")
    .replace(/[@#](?=\w)|!(?=\d)|:(?=\/\/)|\bGH(?=-\d)|\bwww(?=\.)/gi, "$&&#8203;");
}

function codeBlock(source: string): string {
  return fenced(plain(source).trim());
}

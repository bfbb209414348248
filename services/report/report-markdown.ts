import type { ItemReport, Report } from "../../schemas/report.ts";
import { STATE_LABELS } from "../../schemas/state-labels.ts";
import { fenced, oneLine, plain, tailOf } from "../../schemas/text.ts";
import {
  closingFacts,
  DONE_COLUMNS,
  doneCells,
  doneItems,
  effortText,
  progressText,
  unfinishedGroups,
} from "./report-facts.ts";

/** The report for a pull request. Its commands are for the project folder, wherever that is. */
export function reportMarkdown(report: Report, projectPath: string): string {
  const done = doneItems(report);
  const { label } = STATE_LABELS[report.status.loopState];
  const columns = ["Item", "Title", ...DONE_COLUMNS];
  const rows = [columns, columns.map(() => "---"), ...done.map(doneRow)];
  return [
    `## ${escape(report.project) || "Backlog"}`,
    `**${label}** · ${escape(progressText(report))}`,
    report.stoppedBecause && codeBlock(report.stoppedBecause),
    done.length > 0 && `### Done (${done.length})`,
    done.length > 0 && rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n"),
    ...unfinishedGroups(report).flatMap(({ heading, items }) => [
      `### ${heading} (${items.length})`,
      items.map((item) => listEntry(item, projectPath)).join("\n"),
    ]),
    ...closingFacts(report).map(([name, text]) => `**${name}:** ${escape(text)}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function doneRow(item: ItemReport): string[] {
  const summary = item.summary ? `<br>${escape(item.summary)}` : "";
  return [escape(item.id), escape(item.title) + summary, ...doneCells(item).map(escape)];
}

function listEntry(item: ItemReport, projectPath: string): string {
  const effort = effortText(item);
  const head = `- **${escape(item.id)}** ${escape(item.title)}${effort && ` (${escape(effort)})`}`;
  if (item.outcome === "stuck") return `${head}. ${escape(item.reason ?? "")}`;
  const commands = [
    item.parkedRef && `git show ${item.parkedRef}`,
    item.outcome !== "pending" && item.next,
  ];
  const blocks = [
    item.reason && tailOf(item.reason, 2000),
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

import type { Item } from "../../schemas/backlog.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Login } from "./login.ts";

/** GitHub's limit, in characters. */
const LIMIT = 65_536;
const START = "<!-- rauf:start -->";
const END = "<!-- rauf:end -->";
const CUT =
  "**The report is too long for a pull request, and is cut here.** `rauf report` has all of it.";

/** The body with this text in rauf's part of it. What people wrote around that part stays. */
export function withReport(body: string, text: string): string {
  const [start, end] = [body.indexOf(START), body.lastIndexOf(END)];
  const hasPart = start >= 0 && end > start;
  const before = hasPart ? body.slice(0, start) : body && `${body}\n\n`;
  const after = hasPart ? body.slice(end + END.length) : "";
  const around = (part: string) => `${before}${START}\n${part}\n\n${END}${after}`;
  if (around(text).length <= LIMIT) return around(text);
  return around(`${wholeLines(text, LIMIT - around(`\n\n${CUT}`).length)}\n\n${CUT}`);
}

/** A line for each of this server's issues whose items are all among the done ones. */
export function closingLines({ server, owner, repo }: Login, all: Item[], done: Item[]): string[] {
  const issues = new Set(done.map(({ externalId }) => externalId ?? ""));
  return [...issues].flatMap((url) => {
    const [, host, repository, number] =
      /^(.+)\/([\w.-]+\/[\w.-]+)\/issues\/(\d+)$/.exec(url) ?? [];
    const isFinished = all.every((item) => item.externalId !== url || item.status === "done");
    if (host?.toLowerCase() !== server.toLowerCase() || !isFinished) return [];
    const isOwn = repository?.toLowerCase() === `${owner}/${repo}`.toLowerCase();
    return `Closes ${isOwn ? "" : repository}#${number}`;
  });
}

/** A title has no markup, but `fixes #1` in it closes an issue. A zero-width space prevents that. */
export function titleOf(titles: string[]): string {
  const first = oneLine(titles[0] ?? "", 200).replace(
    /[@#!](?=\w)|:(?=\/\/)|\bGH(?=-\d)/gi,
    "$&\u200b",
  );
  return titles.length > 1 ? `${first}, and ${titles.length - 1} more` : first;
}

/** The start of the text, up to the end of a line that is in no code block. */
function wholeLines(text: string, room: number): string {
  let fence: string | undefined;
  let length = 0;
  for (const { 0: line, index } of text.matchAll(/[^\n]+/g)) {
    if (index + line.length > room) break;
    const backticks = /^\s*(`{3,})/.exec(line)?.[1];
    if (fence === undefined) fence = backticks;
    else if (backticks === fence) fence = undefined;
    if (fence === undefined) length = index + line.length;
  }
  return text.slice(0, length);
}

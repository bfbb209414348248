import type { Item } from "../../schemas/backlog.ts";
import { oneLine, plain } from "../../schemas/text.ts";
import { type Trailers, trailersOf } from "../backlog/trailers.ts";

export const DEFAULT_TEMPLATE = "[rauf] {id}: {title}";
export const CONVENTIONAL_TEMPLATE = "{type}: {title}";
export const RECORD_BACKLOG = "record the backlog";

const WIDTH = 72;
const LINE = new RegExp(String.raw`\S.{0,${WIDTH - 5}}(?=\s|$)|\S{1,${WIDTH - 4}}`, "gu");
const TYPES = {
  feature: "feat",
  bug: "fix",
  bugfix: "fix",
  refactor: "refactor",
  chore: "chore",
  test: "test",
  revert: "revert",
};
const REFERENCE = String.raw`(?:issues? )?(?:[\w./-]*[#!]\d+|GH-\d+|https?://\S+)`;
/** A forge closes an issue when such words reach the default branch. */
const CLOSING = new RegExp(
  String.raw`\b((?:clos|fix|resolv|reopen|implement)(?:e|e?s|e?d|ing)?):?\s+(${REFERENCE})`,
  "gi",
);

interface Subject {
  itemId: string;
  type: Item["type"] | "revert";
  title: string;
}

export interface CommitFacts extends Trailers, Subject {
  summary?: string;
  /** Of the commits that the agent made itself. */
  agentMessages?: string[];
}

/** No title or agent's text starts at the margin of the body, so none can pass for a trailer. */
export function commitMessage(facts: CommitFacts, template = DEFAULT_TEMPLATE): string {
  const { title, summary, agentMessages = [] } = facts;
  const { subject, isCut } = subjectOf(facts, template);
  const folded = agentMessages.map((message) =>
    harmless(message)
      .trim()
      .split("\n")
      .map((line) => wrapped(line, "    "))
      .join("\n"),
  );
  return [
    subject,
    ...(isCut ? [labelled("Title", title)] : []),
    ...(summary ? [labelled("Summary", summary)] : []),
    ...(folded.length > 0 ? ["The agent's own commits:", ...folded] : []),
    trailersOf(facts),
  ].join("\n\n");
}

export function revertMessage(
  facts: Trailers & { title: string; reason?: string; commits: string[] },
  template = DEFAULT_TEMPLATE,
): string {
  const title = template.includes("{type}") ? facts.title : `Revert "${facts.title}"`;
  return [
    subjectOf({ ...facts, type: "revert", title }, template).subject,
    facts.commits.map((commit) => `This reverts commit ${commit}.`).join("\n"),
    ...(facts.reason ? [labelled("Reason", facts.reason)] : []),
    trailersOf(facts),
  ].join("\n\n");
}

/** For a commit that has only rauf's files. */
export function ownMessage(title: string, template = DEFAULT_TEMPLATE): string {
  if (template === DEFAULT_TEMPLATE) return `rauf: ${title}`;
  return subjectOf({ itemId: "backlog", type: "chore", title }, template).subject;
}

/** `isCut` says that the subject lacks some of the title. */
function subjectOf({ itemId, type, title: given }: Subject, template: string) {
  // After a prefix such as `fix:`, a reference at the start would close its issue too.
  const title = harmless(oneLine(given)).replace(new RegExp(`^${REFERENCE}`, "i"), "($&)");
  const filled = (text: string) =>
    oneLine(template).replace(/\{(?:id|type|title)\}/g, (name) =>
      name === "{id}" ? oneLine(itemId) : name === "{type}" ? TYPES[type] : text,
    );
  if (template === DEFAULT_TEMPLATE) return { subject: filled(title), isCut: false };
  const isConventional = /^[a-z]+(?:\(.*\))?!?: (?:$|\s)/.test(filled(" "));
  const whole = isConventional ? conventional(title) : title;
  const fitted = oneLine(whole, Math.max(20, WIDTH - filled("").length));
  return { subject: filled(fitted), isCut: fitted !== whole || !template.includes("{title}") };
}

/** Such a subject has no capital at its start and no full stop. A name like `API` keeps its capitals in quotes. */
function conventional(title: string): string {
  const lowered = title.replace(/^\p{Lu}\S*/u, (word) =>
    /^.+\p{Lu}/u.test(word) ? `\`${word}\`` : word.toLowerCase(),
  );
  return lowered.replace(/[.\s]+$/, "") || "untitled";
}

function labelled(label: string, text: string): string {
  return wrapped(`${label}: ${harmless(oneLine(text))}`, "  ").trimStart();
}

function wrapped(line: string, indent: string): string {
  return (line.match(LINE) ?? []).map((part) => indent + part.trimEnd()).join("\n");
}

/** It adds no letter, since a commit is found by the letters of its item's title. */
function harmless(text: string): string {
  return plain(text).replace(CLOSING, "$1 ($2)");
}

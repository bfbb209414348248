import type { Failure } from "../../machines/item/failure.ts";
import type { Item } from "../../schemas/backlog.ts";
import { openRework } from "../../schemas/item-facts.ts";
import { fenced, oneLine } from "../../schemas/text.ts";
import { assemble, firstBytes, lastBytes, section } from "./prompt-text.ts";

/** In bytes. With the fixed text they keep a prompt within 12 KB of the instructions and the item. */
const CAPS = {
  reason: 900,
  failure: 2500,
  conflicts: 500,
  deliveries: 1500,
  index: 2500,
  notes: 2500,
};
const INDEX_LINES = 100;
const INDEX_LINES_BEFORE = 10;

/** What has happened since the item was first given to an agent. */
export interface News {
  item: Item;
  lastFailure?: Failure;
  hasEdits: boolean;
  conflicts: string[];
}

export interface PromptFacts extends News {
  instructions: string;
  items: Item[];
  /** Relative to the folder that the agent works in. */
  backlogFile: string;
  progressFile: string;
  progress: string;
  /** What the commits of the item's direct dependencies say and touch. */
  deliveries: string;
}

/** What never changes comes first, so that a model's cache can serve it. */
export function itemPrompt(facts: PromptFacts): string {
  const { item, backlogFile, progressFile } = facts;
  return assemble(
    facts.instructions,
    section(
      "Your item",
      "Work on this item and no other, whatever the text above says about choosing one.",
      describeItem(item),
    ),
    section("Feedback to act on", ...feedbackOn(item)),
    section(
      "The answer from a human",
      ...(item.earlierAnswers ?? []).flatMap(({ question, answer }) => exchange(question, answer)),
      ...exchange(item.answeredQuestion, item.humanAnswer),
    ),
    section(
      "Earlier attempts",
      facts.hasEdits &&
        "Any edits from an earlier attempt are in the working tree: see `git diff HEAD`. Continue from them.",
      ...whatWentWrong(facts),
    ),
    section("What its dependencies delivered", firstBytes(facts.deliveries, CAPS.deliveries)),
    section("The backlog", `For context only. All of it is in ${backlogFile}.`, index(facts)),
    section(
      "Notes from earlier items",
      `The newest part of ${progressFile}:`,
      lastBytes(facts.progress, CAPS.notes) || "(none yet)",
    ),
    section(
      "When you finish",
      "Leave your changes uncommitted. End with one signal on a line of its own: `RAUF_DONE`, `RAUF_BLOCKED:<reason>` or `RAUF_NEEDS_HUMAN:<question>`.",
    ),
  );
}

/** For an agent that continues its conversation, and so knows the rest. */
export function followUpPrompt(news: News): string {
  const parts = [
    ...feedbackOn(news.item),
    ...exchange(undefined, news.lastFailure ? undefined : news.item.humanAnswer),
    ...whatWentWrong(news),
  ];
  const closing =
    "Go on from your edits, which are uncommitted in the working tree. End with a signal, as before.";
  return assemble(...parts.map((part) => part || ""), closing);
}

export function describeItem(item: Item): string {
  const { title, description, acceptanceCriteria, notes, ...rest } = item;
  const { humanAnswer: _a, answeredQuestion: _q, status: _s, completedAt: _c, ...stored } = rest;
  const { earlierAnswers: _e, parkedWork: _p, rework: _r, rejectedAt: _j, ...fields } = stored;
  const criteria = acceptanceCriteria.map((criterion) => `- ${criterion}`).join("\n");
  return [
    `### ${item.id}: ${title}`,
    description,
    criteria && `Acceptance criteria:\n${criteria}`,
    notes && `Notes: ${notes}`,
    item.specReferences?.length ? "Read the files in `specReferences` first." : "",
    item.agentDelegation &&
      "If you can start sub-agents, share the work as `agentDelegation` suggests.",
    fenced(JSON.stringify(fields), "json"),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function feedbackOn(item: Item): string[] {
  const rework = openRework(item);
  const commit = rework[0]?.commit;
  const landed = `This item has landed before${item.rejectedAt ? " and was reverted" : ""}, as commit ${commit}: see \`git show ${commit}\`. Change the code as it is now, so that it meets this feedback.`;
  return [...(commit ? [landed] : []), ...rework.map(({ feedback }) => feedback)];
}

function exchange(question: string | undefined, answer: string | undefined) {
  return answer ? [question && `You asked: ${question}`, `The answer: ${answer}`] : [];
}

function whatWentWrong({ lastFailure, conflicts }: News) {
  const failure = lastFailure?.kind === "conflict" ? undefined : lastFailure;
  return [
    conflicts.length > 0 &&
      `Other items have landed meanwhile, and the edits conflict with them. Resolve each conflict so that both changes work, and remove its markers (the first side is this item's), in:\n${firstBytes(conflicts.join("\n"), CAPS.conflicts)}`,
    failure && `The last attempt failed. ${firstBytes(failure.reason, CAPS.reason)}`,
    // A fence is longer than any run of backticks in it.
    failure?.detail && fenced(lastBytes(failure.detail.replace(/`{4,}/g, "```"), CAPS.failure)),
  ];
}

/** A line for each item, or in a long backlog for those around this one. */
function index({ item, items }: PromptFacts): string {
  const linesFrom = (start: number) =>
    items
      .slice(start, start + INDEX_LINES)
      .map(({ id, status, title }) => `- ${oneLine(id, 40)} [${status}] ${oneLine(title, 60)}`)
      .join("\n");
  const whole = linesFrom(0);
  if (items.length <= INDEX_LINES && Buffer.byteLength(whole) <= CAPS.index) return whole;
  const start = Math.max(0, items.findIndex(({ id }) => id === item.id) - INDEX_LINES_BEFORE);
  return `Part of its ${items.length} items:\n${firstBytes(linesFrom(start), CAPS.index)}`;
}

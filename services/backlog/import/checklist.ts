import { Lexer, type Token, type Tokens } from "marked";
import { plain } from "../../../schemas/text.ts";
import { type Entry, typeAmong } from "./entry.ts";

const LOOSE_BOX = /^([ \t]*(?:[-*+]|\d+[.)]))[ \t]*\[ *([xX]?) *\](?![([])[ \t]*(?=\S)/gm;

/**
 * Each checkbox is an entry, or each top-level bullet in a file with no checkbox. The checkboxes
 * below an entry are its acceptance criteria, and the rest of its text is its description.
 */
export function entriesFromMarkdown(markdown: string, source: string): Entry[] {
  const blocks = blocksOf(markdown);
  const isChecklist = tasksIn(blocks).length > 0;
  const entries: Entry[] = [];
  let notes = `From ${source}`;
  for (const block of blocks) {
    if (block.type === "heading") notes = `From ${source}: ${block.text}`;
    const bullets = isChecklist ? tasksIn([block]) : isList(block) ? block.items : [];
    for (const bullet of bullets) entries.push(...entriesOf(bullet, notes));
  }
  return entries;
}

/** The text of each outermost checkbox. */
export function checkboxesOf(markdown: string): string[] {
  return tasksIn(blocksOf(markdown)).map(({ text }) => unwrap(text));
}

function entriesOf(bullet: Tokens.ListItem, notes: string): Entry[] {
  const subtasks = tasksIn(bullet.tokens);
  const isCriteria = (block: Token) => isList(block) && block.items.every(({ task }) => task);
  const [first, ...rest] = bullet.tokens.filter(
    (block) => block.type !== "checkbox" && !isCriteria(block),
  );
  // A line that starts in lower case is the rest of a wrapped title.
  const [heading = "", ...lines] = (first?.raw ?? "")
    .replace(/^\[[ xX]\] +/, "")
    .split(/\n(?![ \t]*\p{Ll})/u);
  const [, tag = "", untagged] = /^\[(\w+)\] +(.+)$/.exec(unwrap(heading)) ?? [];
  const type = typeAmong([tag]);
  const entry = {
    title: type && untagged ? untagged : unwrap(heading),
    type,
    description: (lines.join("\n") + rest.map(({ raw }) => raw).join("")).trim(),
    acceptanceCriteria: subtasks.map(({ text }) => unwrap(text)),
    notes,
    finished: bullet.checked === true,
  };
  const leftOver = entry.finished ? subtasks.filter(({ checked }) => !checked) : [];
  return [
    ...(entry.title ? [entry] : []),
    ...leftOver.flatMap((subtask) => entriesOf(subtask, `${notes}: ${entry.title}`)),
  ];
}

function tasksIn(blocks: Token[]): Tokens.ListItem[] {
  return blocks.flatMap((block) => {
    if (block.type === "blockquote") return tasksIn(block.tokens ?? []);
    return isList(block)
      ? block.items.flatMap((item) => (item.task ? item : tasksIn(item.tokens)))
      : [];
  });
}

/** Markdown would take a box with a no-break space, a space left out or a colour code for plain text. */
function blocksOf(markdown: string): Token[] {
  const tidy = plain(markdown.replace(/\r\n?/g, "\n"))
    .replaceAll("\u00a0", " ")
    .replace(LOOSE_BOX, (_box, bullet: string, tick: string) => `${bullet} [${tick || " "}] `);
  return Lexer.lex(tidy);
}

function isList(token: Token): token is Tokens.List {
  return token.type === "list";
}

function unwrap(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

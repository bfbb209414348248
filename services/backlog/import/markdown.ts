import { getDefaults, Lexer, type Token, type Tokens } from "marked";
import { plain } from "../../../schemas/text.ts";
import { unwrap } from "./wording.ts";

/** A heading, and the blocks up to the next one. The text before the first has the depth 0. */
export interface Section {
  heading: string;
  depth: number;
  blocks: Token[];
  parents: Section[];
}

export interface Bullet {
  /** What stands in its checkbox: "" if that is empty, and `undefined` if it has none. */
  mark?: string;
  title: string;
  /** The rest of its text, without the checkboxes. */
  details: string;
  /** The outermost checkboxes below it. */
  boxes: Bullet[];
  isOrdered: boolean;
}

/** Not a link such as `[x](url)`, and not a tag such as `[P]` or `[1]`. */
export const BOX = /^\\?\[ *([xX✓✔✅~/>!?*-]?)\ufe0f? *\\?\](?!\(|\[\w*\](?!\s))\s*/u;

export function sectionsOf(markdown: string): Section[] {
  let current: Section = { heading: "", depth: 0, blocks: [], parents: [] };
  const sections = [current];
  for (const block of blocksOf(markdown)) {
    if (isHeading(block)) {
      const parents = [...current.parents, current].filter(({ depth }) => depth < block.depth);
      current = { heading: block.text, depth: block.depth, blocks: [], parents };
      sections.push(current);
    } else current.blocks.push(block);
  }
  return sections;
}

export function bulletsOf(block: Token): Bullet[] {
  if (block.type === "blockquote") return (block.tokens ?? []).flatMap(bulletsOf);
  return isList(block) ? block.items.map((item) => bulletOf(item, block.ordered)) : [];
}

/** The outermost checkboxes. */
export function boxesIn(blocks: Token[]): Bullet[] {
  return blocks.flatMap(bulletsOf).flatMap((bullet) => (hasBox(bullet) ? bullet : bullet.boxes));
}

export function hasBox({ mark }: Bullet): boolean {
  return mark !== undefined;
}

export function isTicked({ mark = "" }: Pick<Bullet, "mark">): boolean {
  return /[xX✓✔✅]/u.test(mark);
}

/** The blocks as they were written, without rules and comments. */
export function textOf(blocks: Token[]): string {
  const shown = blocks.filter(({ type, raw }) => type !== "hr" && !/^<!--[^]*-->\s*$/.test(raw));
  return shown
    .map(({ raw }) => raw)
    .join("")
    .trim();
}

function bulletOf(item: Tokens.ListItem, isOrdered: boolean): Bullet {
  const box = BOX.exec(item.text);
  const ownText = item.tokens.flatMap((block) =>
    isList(block)
      ? block.items.flatMap(({ text, raw }) => (BOX.test(text) ? [] : `\n${raw.trimEnd()}`))
      : block.raw,
  );
  // A line that starts in lower case is the rest of a wrapped title.
  const text = ownText.join("").replace(BOX, "").trim();
  const [title = ""] = text.split(/\n(?![ \t]*\p{Ll})/u, 1);
  return {
    mark: box?.[1],
    title: unwrap(title),
    details: text
      .slice(title.length)
      .replace(/\n{3,}/g, "\n\n")
      .trim(),
    boxes: boxesIn(item.tokens),
    isOrdered,
  };
}

/** Markdown would take a box with a no-break space, a space left out or a colour code for text. */
function blocksOf(markdown: string): Token[] {
  const tidy = plain(markdown.replace(/\r\n?/g, "\n"))
    .replace(/^---\n\s*(?:[\w-]+:.*\n(?:[ \t].*\n|\n)*)+---\n/, "")
    .replaceAll("\u00a0", " ")
    .replace(/^([ \t]*[-*+])(?=\[[ xX]?\][^([])/gm, "$1 ");
  // GitHub's dialect knows only two kinds of box, and takes those out of the text.
  return Lexer.lex(tidy, { ...getDefaults(), gfm: false });
}

function isHeading(token: Token): token is Tokens.Heading {
  return token.type === "heading";
}

function isList(token: Token): token is Tokens.List {
  return token.type === "list";
}

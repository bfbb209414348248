import path from "node:path";
import { MARKS, type Marks, renderBlock } from "../../artifacts/blocks.ts";
import { RUNTIME_IGNORES } from "./runtime-files.ts";
import { BIOME_FILES, withoutBiomeOverride } from "./biome-override.ts";

/** The user's files that `install` adds a block to, relative to the project. */
export const SHARED_FILES = [
  "AGENTS.md",
  "CLAUDE.md",
  ".gitignore",
  ".prettierignore",
  ".markdownlintignore",
  ...BIOME_FILES,
];

// A byte-order mark, in decoded text or in bytes read as Latin-1.
const BOM = "(?:\uFEFF|\xEF\xBB\xBF)";

/** Whether all that changed in a shared file is rauf's. `before` is `undefined` for a new file. */
export function differsOnlyByManagedText(
  file: string,
  before: string | undefined,
  after: string,
): boolean {
  const [old, current] = [normalized(before ?? ""), normalized(after)];
  return old !== current && userText(file, old) === userText(file, current);
}

export function hasBlock(text: string, marks: Marks): boolean {
  return blockPattern(marks).test(text);
}

/**
 * Replaces the block, or appends it after a blank line. The file keeps its kind of line ending and
 * its final newline or lack of one, which is what lets `withoutBlock` give back every byte.
 */
export function withBlock(text: string | undefined, marks: Marks, body: string): string {
  const block = renderBlock(marks, body);
  if (text === undefined) return `${block}\n`;
  if (hasBlock(text, marks)) {
    return text.replace(blockPattern(marks), (old) => block.replaceAll("\n", lineEnding(old)));
  }
  const addition = text.endsWith("\n") ? `\n${block}\n` : `\n\n${block}`;
  return text + addition.replaceAll("\n", lineEnding(text));
}

/** Undoes `withBlock`. Gives `undefined` if the block was the whole file. */
export function withoutBlock(text: string, marks: Marks): string | undefined {
  const found = blockPattern(marks).exec(text);
  if (!found) return text;
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  const blankLine = /(\r?\n)\1$/;
  if (blankLine.test(before)) return before.replace(blankLine, "") + after;
  return before + after.replace(/^\r?\n/, "") || undefined;
}

/** A start mark that has lost its end mark opens no block, so the text after it stays the user's. */
function blockPattern({ start, end }: Marks): RegExp {
  return new RegExp(`(?<=^${BOM}?|\\n)${start}(?:(?!${start})[^])*?\\n${end}`);
}

function lineEnding(text: string): string {
  return text[text.lastIndexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

/** git may convert line endings, so they cannot count as a change. */
function normalized(text: string): string {
  return text
    .replace(new RegExp(`^${BOM}`), "")
    .replaceAll("\r\n", "\n")
    .trimEnd();
}

function userText(file: string, text: string): string {
  if (BIOME_FILES.includes(path.basename(file))) return withoutBiomeOverride(text);
  const rest = Object.values(MARKS).reduce((kept, marks) => withoutBlock(kept, marks) ?? "", text);
  if (path.basename(file) !== ".gitignore") return rest.trim();
  // The original rauf appends its ignore lines with no marks around them.
  return rest
    .split("\n")
    .filter((line) => line !== "" && !RUNTIME_IGNORES.includes(line) && !/^# rauf\b/i.test(line))
    .join("\n");
}

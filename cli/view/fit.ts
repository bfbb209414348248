import sliceAnsi from "slice-ansi";
import stringWidth from "string-width";
import { plain } from "../../schemas/text.ts";

/** Text, which may be coloured, cut to a number of terminal columns. */
export function cut(text: string, columns: number): string {
  // No character has more columns than bytes, and those are much quicker to count.
  if (Buffer.byteLength(plain(text)) <= columns || stringWidth(text) <= columns) return text;
  if (columns < 1) return "";
  // A slice keeps a wide character that only begins within it.
  const isTooWide = stringWidth(sliceAnsi(text, 0, columns - 1)) >= columns;
  return `${sliceAnsi(text, 0, columns - (isTooWide ? 2 : 1))}…`;
}

/** The same, and padded to them. */
export function fit(text: string, columns: number): string {
  const shown = cut(text, columns);
  return shown + " ".repeat(Math.max(0, columns - stringWidth(shown)));
}

import sliceAnsi from "slice-ansi";
import stringWidth from "string-width";
import { plain } from "../../schemas/text.ts";

/** Text, which may be coloured, cut to a number of terminal columns. */
export function cut(text: string, columns: number): string {
  // No character has more columns than bytes, and those are much quicker to count.
  if (Buffer.byteLength(plain(text)) <= columns || stringWidth(text) <= columns) return text;
  return columns < 1 ? "" : `${sliceAnsi(text, 0, columns - 1)}…`;
}

/** The same, and padded to them. */
export function fit(text: string, columns: number): string {
  const shown = cut(text, columns);
  return shown + " ".repeat(Math.max(0, columns - stringWidth(shown)));
}

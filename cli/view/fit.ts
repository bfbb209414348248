import sliceAnsi from "slice-ansi";
import stringWidth from "string-width";

/** Text, which may be coloured, cut to a number of terminal columns. */
export function cut(text: string, columns: number): string {
  if (stringWidth(text) <= columns) return text;
  return columns < 1 ? "" : `${sliceAnsi(text, 0, columns - 1)}…`;
}

/** The same, and padded to them. */
export function fit(text: string, columns: number): string {
  const shown = cut(text, columns);
  return shown + " ".repeat(Math.max(0, columns - stringWidth(shown)));
}

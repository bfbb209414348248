import sliceAnsi from "slice-ansi";
import stringWidth from "string-width";

// Measuring Unicode text is slow, and the panel measures every line once a second.
// oxlint-disable-next-line no-control-regex -- colours take no room
const COLOR = /\u001b\[\d+m/g;
const NARROW = /^[ -~·━─…]*$/;

export function widthOf(text: string): number {
  const bare = text.replace(COLOR, "");
  return NARROW.test(bare) ? bare.length : stringWidth(bare);
}

/** Text, which may be coloured, cut to a number of terminal columns. */
export function cut(text: string, columns: number): string {
  if (widthOf(text) <= columns) return text;
  return columns < 1 ? "" : `${sliceAnsi(text, 0, columns - 1)}…`;
}

/** The same, and padded to them. */
export function fit(text: string, columns: number): string {
  const shown = cut(text, columns);
  return shown + " ".repeat(Math.max(0, columns - widthOf(shown)));
}

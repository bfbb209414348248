const LONGEST_LINE = 1024 * 1024;

/** Turns fragments of text into runs of whole lines, in bounded memory. */
export class LineBuffer {
  readonly #onLines: (lines: string) => void;
  #partial = "";

  /** `onLines` gets one or more lines, each with its newline. */
  constructor(onLines: (lines: string) => void) {
    this.#onLines = onLines;
  }

  push(fragment: string): void {
    const whole = fragment.lastIndexOf("\n") + 1;
    if (whole > 0) {
      const first = fragment.indexOf("\n");
      const lines =
        shorten(this.#partial + fragment.slice(0, first)) + fragment.slice(first, whole);
      this.#partial = "";
      this.#onLines(lines);
    }
    this.#partial += fragment.slice(whole);
    if (this.#partial.length > 2 * LONGEST_LINE) this.#partial = shorten(this.#partial);
  }

  /** Ends a line that has no newline. */
  flush(): void {
    if (this.#partial !== "") this.push("\n");
  }
}

/**
 * Cuts the middle out of a very long line, between escape sequences. A JSON line is that long
 * because of one string, so it still parses, and the string keeps its beginning and its end.
 */
function shorten(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  const head = line.slice(0, LONGEST_LINE / 2).replace(/(?<!\\)\\+(?:u[\da-f]{0,3})?$/i, "");
  const tail = line.slice(-LONGEST_LINE / 2).replace(/^[\\"]+/, "");
  return `${head}…${tail}`;
}

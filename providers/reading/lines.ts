/** How much is kept of each end of a very long line. */
const END_LENGTH = 512 * 1024;

/** Turns fragments of text into runs of whole lines, in bounded memory. */
export class LineBuffer {
  readonly #onLines: (lines: string) => void;
  /** The line that has no newline yet. */
  #line = "";

  /** `onLines` gets one or more lines, each with its newline. */
  constructor(onLines: (lines: string) => void) {
    this.#onLines = onLines;
  }

  push(fragment: string): void {
    const whole = fragment.lastIndexOf("\n") + 1;
    if (whole > 0) {
      const first = fragment.indexOf("\n");
      this.#extend(fragment.slice(0, first));
      this.#onLines(this.#line + fragment.slice(first, whole));
      this.#line = "";
    }
    this.#extend(fragment.slice(whole));
  }

  /** Ends a line that has no newline. */
  flush(): void {
    if (this.#line !== "") this.push("\n");
  }

  #extend(text: string): void {
    const line = this.#line + text;
    const isLong = line.length > 2 * END_LENGTH;
    this.#line = isLong ? splice(line.slice(0, END_LENGTH), line.slice(-END_LENGTH)) : line;
  }
}

/**
 * Joins the ends of a line between escape sequences. A JSON line is that long because of one
 * string, so it still parses, and the string keeps its beginning and its end.
 */
function splice(head: string, tail: string): string {
  return `${head.replace(/(?<!\\)\\+(?:u[\da-f]{0,3})?$/i, "")}…${tail.replace(/^[\\"]+/, "")}`;
}

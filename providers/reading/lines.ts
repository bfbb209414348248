/** How much is kept of each end of a very long line. */
const END_LENGTH = 512 * 1024;

/** Turns fragments of text into runs of whole lines, in bounded memory. */
export class LineBuffer {
  readonly #onLines: (lines: string) => void;
  /**
   * The line that has no newline yet, as its beginning and its latest fragments. As one string, an
   * endless line would be copied again for each fragment.
   */
  #head = "";
  #tail: string[] = [];
  #tailLength = 0;
  #isCut = false;

  /** `onLines` gets one or more lines, each with its newline. */
  constructor(onLines: (lines: string) => void) {
    this.#onLines = onLines;
  }

  push(fragment: string): void {
    const whole = fragment.lastIndexOf("\n") + 1;
    if (whole > 0) {
      const first = fragment.indexOf("\n");
      this.#extend(fragment.slice(0, first));
      this.#onLines(this.#takeLine() + fragment.slice(first, whole));
    }
    this.#extend(fragment.slice(whole));
  }

  /** Ends a line that has no newline. */
  flush(): void {
    if (this.#head !== "") this.push("\n");
  }

  #extend(text: string): void {
    const room = END_LENGTH - this.#head.length;
    this.#head += text.slice(0, room);
    if (text.length <= room) return;
    this.#tail.push(text.slice(room));
    this.#tailLength += text.length - room;
    this.#isCut ||= this.#tailLength > END_LENGTH;
    while (this.#tailLength - (this.#tail[0]?.length ?? 0) >= END_LENGTH) {
      this.#tailLength -= this.#tail.shift()?.length ?? 0;
    }
  }

  #takeLine(): string {
    const tail = this.#tail.join("");
    const line = this.#isCut ? splice(this.#head, tail.slice(-END_LENGTH)) : this.#head + tail;
    this.#head = "";
    this.#tail = [];
    this.#tailLength = 0;
    this.#isCut = false;
    return line;
  }
}

/**
 * Joins the ends of a line between escape sequences. A JSON line is that long because of one
 * string, so it still parses, and the string keeps its beginning and its end.
 */
function splice(head: string, tail: string): string {
  return `${head.replace(/(?<!\\)\\+(?:u[\da-f]{0,3})?$/i, "")}…${tail.replace(/^[\\"]+/, "")}`;
}

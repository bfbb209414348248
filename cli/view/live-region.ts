import { createLogUpdate } from "log-update";
import stringWidth from "string-width";
import type { Output } from "../terminal/output.ts";
import { cut } from "./fit.ts";

export interface Size {
  columns: number;
  rows: number;
}

/** Lines at the bottom of the terminal that are redrawn in place. */
export function createLiveRegion(out: Output, render: (size: Size) => string[]) {
  const { stdout } = process;
  // A hidden cursor would stay hidden after `kill -9`.
  const update = createLogUpdate(stdout, { showCursor: true });
  let drawn: string[] = [];

  function draw(): void {
    if (out.closed.aborted) return;
    // The last column stays free: terminals differ on whether filling it wraps.
    const size = { columns: (stdout.columns || 80) - 1, rows: stdout.rows || 24 };
    const lines = render(size).map((line) => cut(line, size.columns));
    if (lines.join("\n") !== drawn.join("\n")) update(lines.join("\n"));
    drawn = lines;
  }

  function clear(): void {
    if (!out.closed.aborted) update.clear();
    drawn = [];
  }

  /** A terminal that gets narrower wraps the drawn lines anew, onto more rows than log-update erases. */
  function onResize(): void {
    const extraRows = (line: string) =>
      Math.max(0, Math.ceil(stringWidth(line) / stdout.columns) - 1);
    const extra = drawn.reduce((sum, line) => sum + extraRows(line), 0);
    clear();
    stdout.moveCursor(0, -extra);
    stdout.clearScreenDown();
    draw();
  }

  stdout.on("resize", onResize);
  return {
    draw,
    /** Prints lines that stay, above the region. The next `draw` brings the region back. */
    print(text: string) {
      clear();
      out.print(text);
    },
    close() {
      stdout.off("resize", onResize);
      clear();
    },
  };
}

import { writeSync } from "node:fs";

const REPORTS = 3;

/** Tells the campaign of something, in one line. */
export function report(kind: "point" | "fell" | "stopped" | "idle" | "gc", text = ""): void {
  writeSync(REPORTS, `${kind} ${text.replaceAll("\n", " ")}\n`);
}

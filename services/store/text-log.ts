import { appendFileSync, mkdirSync } from "node:fs";
import { oneLine } from "../../schemas/text.ts";
import type { BacklogPaths } from "./paths.ts";

/** A line of `rauf.log`, in local time. */
export function formatLogLine(message: string, time = new Date()): string {
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return `[${local.toISOString().slice(0, 19).replace("T", " ")}] ${oneLine(message)}\n`;
}

export function appendLogLine(paths: BacklogPaths, message: string): void {
  mkdirSync(paths.stateDir, { recursive: true });
  appendFileSync(paths.log, formatLogLine(message));
}

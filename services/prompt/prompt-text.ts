import path from "node:path";
import type { BacklogPaths } from "../store/paths.ts";
import { readText } from "../system/files.ts";

/** A backlog's own instructions, or else the project's. */
export function readInstructions(paths: BacklogPaths, name: string): string | undefined {
  return (
    readText(path.join(paths.stateDir, name)) ??
    readText(path.join(paths.projectPath, ".rauf", name))
  );
}

export function section(title: string, ...paragraphs: (string | undefined | false)[]): string {
  const body = paragraphs.filter(Boolean).join("\n\n");
  return body && `## ${title}\n\n${body}`;
}

/** No line of a prompt starts with a signal, so an agent that echoes its prompt gives none. */
export function assemble(...parts: string[]): string {
  const text = parts
    .map((part) => part.trim())
    .filter(Boolean)
    .join("\n\n");
  return `${text.replace(/^([^\S\r\n]*)(?=RAUF_)/gm, "$1(quoted) ")}\n`;
}

/** The start of a text, within a number of bytes. */
export function firstBytes(text: string, limit: number): string {
  const bytes = Buffer.from(assemble(text).trimEnd());
  if (bytes.length <= limit) return bytes.toString();
  return `${bytes.toString("utf8", 0, limit).replace(/\n[^\n]*$|\uFFFD+$/, "")}\n…`;
}

/** The end of a text, within a number of bytes. */
export function lastBytes(text: string, limit: number): string {
  const bytes = Buffer.from(assemble(text.slice(-2 * limit)).trimEnd());
  if (bytes.length <= limit) return bytes.toString();
  return `…${bytes.toString("utf8", bytes.length - limit).replace(/^\uFFFD+/, "")}`;
}

import { findNodeAtLocation, parseTree } from "jsonc-parser";

// Biome has no ignore file, so rauf's entry goes into the `overrides` of its configuration.

export const BIOME_FILES = ["biome.json", "biome.jsonc"];

const PATTERNS = '["**/.rauf/**", ".rauf.json"]';
const ENTRY = String.raw`\{\s*"includes?": \[\s*"\*\*/\.rauf/\*\*",\s*"\.rauf\.json"\s*\],[^{}]*\{[^{}]*\}\s*\}`;

/**
 * Inserts the entry as Biome would lay it out, since Biome checks this file too. Gives `undefined`
 * where that would mean moving the user's text.
 */
export function withBiomeOverride(text: string, key: "include" | "includes"): string | undefined {
  if (new RegExp(ENTRY).test(text)) return text;
  const root = parseTree(text);
  const overrides = root && findNodeAtLocation(root, ["overrides"]);
  const offset = ((overrides ?? root)?.offset ?? text.length) + 1;
  const [, eol, indent] = /^(\r?\n)([ \t]+)[^\s\]}]/.exec(text.slice(offset)) ?? [];
  if (!eol || !indent) return undefined;

  const entry = `{\n\t"${key}": ${PATTERNS},\n\t"formatter": {\n\t\t"enabled": false\n\t}\n}`;
  const addition = overrides ? entry : `"overrides": [\n\t${entry.replaceAll("\n", "\n\t")}\n]`;
  const step = overrides ? indent.slice(indent.length / 2) : indent;
  const laidOut = `\n${addition},`.replaceAll("\t", step).replaceAll("\n", eol + indent);
  return text.slice(0, offset) + laidOut + text.slice(offset);
}

export function withoutBiomeOverride(text: string): string {
  return text.replace(new RegExp(String.raw`\s*(?:"overrides": \[\s*${ENTRY}\s*\]|${ENTRY}),`), "");
}

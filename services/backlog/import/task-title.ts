import { createHash } from "node:crypto";
import { type ImportedTask, typeAmong } from "./entry.ts";

const NUMBER =
  /^(?:Task \d+(?:\.\d+)*|T-?\d+[a-z]?(?:\.\d+)*|\d+(?:\.\d+)+[a-z]?|\d+(?=[.)]))(\*?)[.:)]?\s+/;

/** Takes apart a line such as `T012 [P] [US1] Add the model` or `* 2.1 Test it`. */
export function parseTitle(line: string) {
  const unstarred = line.replace(/^\\?\*\s+/, "");
  const text = withoutBold(unstarred);
  const [numbered = "", star] = NUMBER.exec(text) ?? [];
  const rest = text.slice(numbered.length);
  const tags = /^(?:(?:\[[\w-]+\]|\(P\)) +)*/.exec(rest)?.[0] ?? "";
  const words: string[] = tags.match(/[\w-]+/g) ?? [];
  const kept = words.filter((word) => !/^(P|US\d+)$/.test(word) && !typeAmong([word]));
  return {
    number: numbered.replace(/[*.:)\s]+$/, "") || undefined,
    title: [...kept.map((word) => `[${word}]`), rest.slice(tags.length)].join(" "),
    type: typeAmong(words),
    isParallel: words.includes("P") || rest.endsWith(" (P)"),
    isOptional: unstarred !== line || star === "*",
  };
}

export function withoutBold(text: string): string {
  return text.replace(/^\*\*(.+?)\*\*/, "$1");
}

/** Labels tasks by their words, since a Markdown plan is renumbered as it grows. */
export function createLabeller(): (words: string) => ImportedTask["label"] {
  const counts = new Map<string, number>();
  return (words) => {
    const count = (counts.get(words) ?? 0) + 1;
    counts.set(words, count);
    return createHash("sha256").update(`${words}\n${count}`).digest("hex").slice(0, 12);
  };
}

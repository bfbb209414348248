import { RaufError } from "../../../schemas/error.ts";
import { requireUserText } from "../../system/user-text.ts";
import { readChecklist } from "./checklist.ts";
import type { EntryList } from "./entry.ts";
import { readHeadingPlan } from "./heading-plan.ts";
import { readJson } from "./json-formats.ts";
import { sectionsOf } from "./markdown.ts";

const MARKDOWN_LIMIT_MB = 4;

export interface ReadOptions {
  /** Which of a Task Master file's lists to read. */
  tag?: string;
}

/** Reads a file in any of the formats. The file "-" is standard input. */
export function readEntries(file: string, options: ReadOptions = {}): EntryList {
  const text = requireUserText(file);
  if (file === "-") return parseEntries(text, "standard input", options);
  return { ...parseEntries(text, file, options), file };
}

export function parseEntries(text: string, name: string, { tag }: ReadOptions = {}): EntryList {
  const isJson = /\.jsonl?$/i.test(name) || /^\s*(\{\s*["}]|\[\s*\{|\[\s*\]\s*$)/.test(text);
  const list = isJson ? readJson(text, name, tag) : readMarkdown(text, name);
  if (list === undefined) {
    throw new RaufError(
      "VALIDATION_ERROR",
      `${name} is not a Markdown checklist ("- [ ] title") or plan ("## Task 1: title"), a prd.json, a file of Task Master or beads, or the output of "gh issue list --json number,title,body,labels,url,state". To have an agent turn prose into items, use: rauf backlog plan`,
    );
  }
  if (tag !== undefined && list.scope !== tag) {
    throw new RaufError("USAGE_ERROR", `${name} has no Task Master tags. Leave out --tag.`);
  }
  return list;
}

function readMarkdown(text: string, name: string): EntryList | undefined {
  if (Buffer.byteLength(text) > MARKDOWN_LIMIT_MB * 2 ** 20) {
    throw new RaufError(
      "VALIDATION_ERROR",
      `${name} is over the limit of ${MARKDOWN_LIMIT_MB} MB for a Markdown plan. Split it, or move long text to files of its own.`,
    );
  }
  const sections = sectionsOf(text);
  const list = readHeadingPlan(sections) ?? readChecklist(sections);
  return list.entries.length > 0 ? list : undefined;
}

import path from "node:path";
import { RaufError } from "../../../schemas/error.ts";
import { assertValid, parseJson } from "../../system/json-file.ts";
import { requireUserText } from "../../system/user-text.ts";
import type { ItemDraft } from "../add-items.ts";
import { entriesFromMarkdown } from "./checklist.ts";
import type { Entry } from "./entry.ts";
import { entriesFromIssues, issuesSchema } from "./github-issues.ts";
import { entriesFromStories, prdSchema, storiesOf, storiesSchema } from "./prd.ts";

/** The unfinished work in a Markdown checklist, a `prd.json` or a list of GitHub issues. */
export function draftsFromFile(file: string): ItemDraft[] {
  return unfinished(readEntries(file));
}

export function readEntries(file: string): Entry[] {
  return parseEntries(requireUserText(file), file === "-" ? "standard input" : file);
}

export function parseEntries(text: string, file: string): Entry[] {
  const isJson = /\.json$/i.test(file) || /^\s*(\{\s*["}]|\[\s*\{|\[\s*\]\s*$)/.test(text);
  const entries = isJson ? fromJson(text, file) : entriesFromMarkdown(text, path.basename(file));
  if (entries === undefined || (entries.length === 0 && !isJson)) {
    throw new RaufError(
      "VALIDATION_ERROR",
      `${file} is not a Markdown checklist ("- [ ] title"), a prd.json with "userStories" or "tasks", or the output of "gh issue list --json number,title,body,labels". To have an agent turn prose into items, use: rauf backlog plan`,
    );
  }
  assertCoherent(entries, file);
  return entries;
}

/** Leaves out the finished entries, and the dependencies on them. */
export function unfinished(entries: Entry[]): ItemDraft[] {
  const done = new Set(entries.filter(({ finished }) => finished).map(({ label }) => label));
  return entries.flatMap(({ finished, ...draft }) =>
    finished ? [] : { ...draft, dependsOn: draft.dependsOn?.filter((label) => !done.has(label)) },
  );
}

function fromJson(text: string, file: string): Entry[] | undefined {
  const value = parseJson(text, file);
  if (!Array.isArray(value)) {
    assertValid(value, prdSchema, file, text);
    const stories = storiesOf(value);
    return stories && entriesFromStories(stories, path.basename(file));
  }
  const list: unknown = value;
  if (value.some((entry) => "number" in Object(entry) || "body" in Object(entry))) {
    assertValid(list, issuesSchema, file, text);
    return entriesFromIssues(list);
  }
  assertValid(list, storiesSchema, file, text);
  return entriesFromStories(list, path.basename(file));
}

/** A name that the file does not define must not be taken for the id of an existing item. */
function assertCoherent(entries: Entry[], file: string): void {
  const refuse = (problem: string) =>
    new RaufError("VALIDATION_ERROR", `${file}: ${problem}`, { file });
  const labels = new Set<string>();
  for (const { label, title } of entries) {
    if (!title.trim()) throw refuse(`entry ${label} has no title. Give it one.`);
    if (label === undefined) continue;
    if (labels.has(label)) throw refuse(`two entries have the id ${label}. Give each its own.`);
    labels.add(label);
  }
  for (const { label, dependsOn = [] } of entries) {
    const missing = dependsOn.find((other) => !labels.has(other));
    if (missing === undefined) continue;
    throw refuse(`${label} depends on ${missing}, which is not in the file. Add it, or drop that.`);
  }
}

import * as z from "zod";
import { tryParseJson } from "../../../schemas/json.ts";
import { assertValid, parseJson } from "../../system/json-file.ts";
import { beadSchema, readBeads } from "./beads.ts";
import type { EntryList } from "./entry.ts";
import { issuesSchema, readIssues } from "./github-issues.ts";
import { prdSchema, readStories, storiesSchema } from "./stories.ts";
import { readTaskMaster, tagSchema, tagsSchema } from "./task-master.ts";

/** Tells the JSON formats apart by their keys, and gives the text to the right reader. */
export function readJson(text: string, name: string, tag?: string): EntryList | undefined {
  const [firstLine = ""] = text.trimStart().split("\n", 1);
  const first = tryParseJson(firstLine);
  if (/\.jsonl$/i.test(name) || has(first, "_type") || (has(first, "id") && has(first, "title"))) {
    return readBeads(beadsIn(text, name));
  }

  const value = parseJson(text, name);
  const checked = <T>(schema: z.ZodType<T, T>): T => {
    const content: unknown = value;
    assertValid(content, schema, name, text);
    return content;
  };
  if (Array.isArray(value)) {
    if (someHas(value, "issue_type")) return readBeads(checked(z.array(beadSchema)));
    if (someHas(value, "number", "body")) return readIssues(checked(issuesSchema));
    return readStories({ tasks: checked(storiesSchema) });
  }
  const fields: Record<string, unknown> = Object(value);
  if (someHas(fields.tasks, "details", "testStrategy", "subtasks")) {
    return readTaskMaster({ master: checked(tagSchema) }, tag);
  }
  if (someHas(Object.values(fields), "tasks")) return readTaskMaster(checked(tagsSchema), tag);
  return readStories(checked(prdSchema));
}

function beadsIn(text: string, name: string) {
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (!line.trim()) return [];
    const where = `Line ${index + 1} of ${name}`;
    const record = parseJson(line, where);
    // An export also holds records that are not issues, such as memories.
    if (has(record, "_type") && !has(record, "title")) return [];
    assertValid(record, beadSchema, where);
    return record;
  });
}

function someHas(list: unknown, ...keys: string[]): boolean {
  return Array.isArray(list) && list.some((value) => keys.some((key) => has(value, key)));
}

function has(value: unknown, key: string): boolean {
  return Object.hasOwn(Object(value), key);
}

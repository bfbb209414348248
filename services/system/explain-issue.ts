import type * as z from "zod";
import { oneLine } from "../../schemas/text.ts";
import { meantValue, sameWord } from "./near-miss.ts";

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

/** A schema's complaint about `root`, as a sentence that names the item, the field and the fix. */
export function explainIssue(issue: z.core.$ZodIssue, root: unknown) {
  const inItem = issue.path[0] === "items" && issue.path.length > 2;
  const id = inItem ? valueAt(root, [...issue.path.slice(0, 2), "id"]) : undefined;
  const itemId = typeof id === "string" && id !== "" ? id : undefined;
  const item = itemId ? `Item ${itemId}` : `The item at position ${Number(issue.path[1]) + 1}`;
  const field = issue.path.slice(inItem ? 2 : 0).join(".") || "The content";

  const value = valueAt(root, issue.path);
  const complaint =
    value === undefined
      ? `is missing. ${howToAdd(issue, root)}`
      : `is ${oneLine(JSON.stringify(value), 60)}. ${howToFix(issue, value)}`;
  const message = `${inItem ? `${item}: ` : ""}${field} ${complaint}`;
  return { message, ...(itemId ? { itemId } : {}), path: issue.path.join(".") };
}

function howToAdd(issue: z.core.$ZodIssue, root: unknown): string {
  const key = String(issue.path.at(-1));
  const siblings = Object.keys(valueAt(root, issue.path.slice(0, -1)) ?? {});
  const misspelt = siblings.find((sibling) => sameWord(sibling, key));
  return misspelt ? `Rename "${misspelt}" to "${key}".` : `Add it, as ${expectation(issue)}.`;
}

function howToFix(issue: z.core.$ZodIssue, value: unknown): string {
  const meant = suggestion(issue, value);
  if (meant !== undefined) return `Use ${oneLine(JSON.stringify(meant), 60)}.`;
  return `It must be ${expectation(issue)}.`;
}

function suggestion(issue: z.core.$ZodIssue, value: unknown): unknown {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  if (issue.code === "invalid_value") return meantValue(String(value), issue.values);
  if (issue.code !== "invalid_type") return undefined;
  if (issue.expected === "string") return String(value);
  if (issue.expected === "array") return value === "" ? [] : [String(value)];
  if (issue.expected === "boolean") return meantValue(String(value), [true, false]);
  return issue.expected === "number" && /^\d+$/.test(String(value)) ? Number(value) : undefined;
}

function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_value": {
      const values = issue.values.map((value) => JSON.stringify(value));
      return `${values.length > 1 ? "one of " : ""}${values.join(", ")}`;
    }
    case "invalid_type":
      return TYPE_NAMES[issue.expected] ?? issue.expected;
    case "too_small":
      if (issue.origin === "string") return "text that is not empty";
      if (issue.origin === "array") return `a list of at least ${issue.minimum}`;
      return `${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      return `at most ${issue.maximum}`;
    default:
      return `valid (${issue.message})`;
  }
}

function valueAt(root: unknown, path: PropertyKey[]): unknown {
  return path.reduce<unknown>(
    (value, key) => (typeof value === "object" && value ? Reflect.get(value, key) : undefined),
    root,
  );
}

import { readFileSync } from "node:fs";
import type * as z from "zod";
import { messageOf, RaufError } from "../../schemas/error.ts";
import { readText } from "./files.ts";

/**
 * Reads a file that people edit. A valid file is returned as parsed, so the schema must have no
 * defaults or transforms. Gives `undefined` if the file is not there.
 */
export function readJsonFile<T>(file: string, schema: z.ZodType<T, T>): T | undefined {
  const text = readText(file);
  if (text === undefined) return undefined;
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new RaufError("INVALID_JSON", `${file} is not valid JSON: ${messageOf(error)}`, { file });
  }
  assertValid(value, schema, file);
  return value;
}

function assertValid<T>(value: unknown, schema: z.ZodType<T, T>, file: string): asserts value is T {
  const { error } = schema.safeParse(value);
  if (error) throw new RaufError("VALIDATION_ERROR", `${file}: ${error.message}`, { file });
}

/** Reads a file that only rauf writes. One that is missing or damaged gives `undefined`. */
export function readOwnJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(file, "utf8")));
  } catch {
    return undefined;
  }
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

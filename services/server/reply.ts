import type { Context } from "hono";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type * as z from "zod";
import { type ErrorCode, messageOf, RaufError } from "../../schemas/error.ts";
import { assertValid } from "../system/json-file.ts";

const STATUSES: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  USAGE_ERROR: 400,
  INVALID_JSON: 400,
  VALIDATION_ERROR: 400,
  PATH_VIOLATION: 403,
  NOT_FOUND: 404,
  FILE_NOT_FOUND: 404,
  GIT_FAILED: 500,
  IO_ERROR: 500,
};

export function refuse(
  c: Context,
  status: ContentfulStatusCode,
  code: string,
  message: string,
  details?: Record<string, unknown>,
): Response {
  return c.json({ error: { code, message, details } }, status);
}

/** Any other refusal of a service is about the state that the project is in. */
export function replyToError(error: unknown, c: Context): Response {
  return error instanceof RaufError
    ? refuse(c, STATUSES[error.code] ?? 409, error.code, error.message, error.details)
    : refuse(c, 500, "INTERNAL_ERROR", messageOf(error));
}

export async function readBody<T>(c: Context, schema: z.ZodType<T, T>): Promise<T> {
  const body: unknown = await c.req.json().catch((error: unknown) => {
    throw new RaufError("INVALID_JSON", `The request is not valid JSON: ${messageOf(error)}`);
  });
  assertValid(body, schema, "The request");
  return body;
}

export function readWord(c: Context, name: string): string {
  const text = c.req.query(name);
  if (text) return text;
  throw new RaufError("USAGE_ERROR", `The request needs the parameter "${name}".`);
}

export function readCount(c: Context, name: string): number | undefined {
  const text = c.req.query(name);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text)) return Number(text);
  throw new RaufError("USAGE_ERROR", `The parameter "${name}" takes a whole number.`);
}

import * as z from "zod";
import { RaufError } from "../../schemas/error.ts";
import { tryParseJson } from "../../schemas/json.ts";
import { explainIssue } from "./explain-issue.ts";
import { readText } from "./files.ts";
import { findLoss, findPlaces, findSyntaxFlaw, type Flaw } from "./json-source.ts";
import { readUserText } from "./user-text.ts";

const PROBLEMS_SHOWN = 5;

type Problem = ReturnType<typeof explainIssue>;

/** JSON that does not fit its schema. */
export class InvalidContentError extends RaufError {
  readonly file: string;
  readonly problems: Problem[];

  constructor(file: string, problems: Problem[]) {
    const shown = problems.slice(0, PROBLEMS_SHOWN);
    const lines = shown.map(({ message }) => message);
    if (problems.length > shown.length) lines.push(`… and ${problems.length - shown.length} more.`);
    super("VALIDATION_ERROR", [`${file} is not valid:`, ...lines].join("\n  "), {
      file,
      problems: shown,
    });
    this.file = file;
    this.problems = problems;
  }
}

/**
 * Reads a file that people edit and rauf may write back. A valid file is returned as parsed, so the
 * schema must have no defaults or transforms. Gives `undefined` if the file is not there.
 */
export function readJsonFile<T>(file: string, schema: z.ZodType<T, T>): T | undefined {
  const text = readUserText(file);
  if (text === undefined) return undefined;
  const value = parseJson(text, file);
  const loss = findLoss(text, value);
  if (loss) throw flawError(file, loss);
  assertValid(value, schema, file, text);
  return value;
}

export function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw flawError(file, findSyntaxFlaw(text, error));
  }
}

/** `file` names the value in the error. With its `text`, each problem gets its line and column. */
export function assertValid<T>(
  value: unknown,
  schema: z.ZodType<T, T>,
  file: string,
  text = "",
): asserts value is T {
  if (z.validate(schema, value)) return;
  const issues = schema.safeParse(value).error?.issues ?? [];
  const problems = issues.map((issue) => explainIssue(issue, value));
  const places = findPlaces(
    text,
    problems.map(({ path }) => path),
  );
  throw new InvalidContentError(
    file,
    problems.map((problem, index) => {
      const place = places[index];
      const where = place ? ` (line ${place.line}, column ${place.column})` : "";
      return { ...problem, message: problem.message + where, ...place };
    }),
  );
}

/** Reads a file that only rauf writes. One that is missing or damaged gives `undefined`. */
export function readOwnJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  return parseOwnJson(readText(file) ?? "", schema);
}

export function parseOwnJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  return schema.safeParse(tryParseJson(text)).data;
}

export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

function flawError(file: string, { line, column, problem }: Flaw): RaufError {
  return new RaufError(
    "INVALID_JSON",
    `${file} is not valid JSON at line ${line}, column ${column}: ${problem}. Correct it there.`,
    { file, line, column },
  );
}

// The package's main file is a UMD module, which bundlers cannot follow.
import { printParseErrorCode, visit } from "jsonc-parser/lib/esm/main.js";
import { messageOf } from "../../schemas/error.ts";

/** A place in a JSON text, counted from 1. */
export interface TextPosition {
  line: number;
  column: number;
}

export interface Flaw extends TextPosition {
  problem: string;
}

const DEEPEST = 200;
/** Matches every key once, and a few rare strings. */
const END_OF_KEY = /"(?<![^\\]\\")\s*:/g;

const SYNTAX_HELP: Record<string, string> = {
  InvalidSymbol: "this is not JSON; keys and text go in straight double quotes",
  PropertyNameExpected: "a key in double quotes is expected; check for a trailing comma",
  ValueExpected: "a value is expected; check for a trailing comma",
  InvalidCommentToken: "JSON has no comments",
  UnexpectedEndOfString:
    'text is not closed on its line; write a line break as \\n, a quote as \\"',
  InvalidEscapeCharacter: "a backslash in text must be written twice",
  InvalidCharacter: "text holds a control character; write a tab as \\t",
};

/** The first reason why `JSON.parse` refuses a text. Its own message does not always give a place. */
export function findSyntaxFlaw(text: string, refusal: unknown): Flaw {
  let first: Flaw | undefined;
  const onError = (code: number, _offset: number, _length: number, line: number, at: number) => {
    const name = printParseErrorCode(code);
    const problem = SYNTAX_HELP[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase();
    first = { ...place(line, at), problem: text.trim() ? problem : "the file is empty" };
    throw new Error("The first flaw is enough.");
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // Also reached when the nesting is deeper than the visitor's stack.
  }
  return first ?? { ...place(0, 0), problem: messageOf(refusal) };
}

/** The first part of a valid text that `JSON.parse` has dropped, so that a rewrite would lose it. */
export function findLoss(text: string, value: unknown): Flaw | undefined {
  // Counting costs a fraction of a second parse, and clears nearly every file.
  const tally = { keys: 0, hugeNumber: false, tooDeep: false };
  count(value, tally, 0);
  if (tally.tooDeep)
    return { ...place(0, 0), problem: `it nests more than ${DEEPEST} levels deep` };
  if (!tally.hugeNumber && tally.keys === (text.match(END_OF_KEY)?.length ?? 0)) return undefined;

  let first: Flaw | undefined;
  const open: Set<string>[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line, at) {
      const problem = `"${key}" appears twice in one object; keep one`;
      if (open.at(-1)?.has(key)) first ??= { ...place(line, at), problem };
      open.at(-1)?.add(key);
    },
    onLiteralValue(literal: unknown, offset, length, line, at) {
      const source = text.slice(offset, offset + length);
      if (!isHuge(literal) || (Number.isFinite(literal) && !/^-?\d+$/.test(source))) return;
      const problem = `${source} is too large to be kept exactly; put it in quotes`;
      if (JSON.stringify(literal) !== source) first ??= { ...place(line, at), problem };
    },
  });
  return first;
}

/** Where the values at these dotted paths begin. A missing key has the place of its object. */
export function findPlaces(text: string, paths: string[]): (TextPosition | undefined)[] {
  const parentOf = (path: string) => path.replace(/\.?[^.]*$/, "");
  const wanted = new Set([...paths, ...paths.map(parentOf)]);
  const places = new Map<string, TextPosition>();
  const note = (
    _offset: number,
    _length: number,
    line: number,
    at: number,
    of: () => unknown[],
  ) => {
    const path = of().join(".");
    if (wanted.has(path)) places.set(path, place(line, at));
  };
  visit(text, {
    onObjectBegin: note,
    onArrayBegin: note,
    onLiteralValue: (_value, ...where) => note(...where),
  });
  return paths.map((path) => places.get(path) ?? places.get(parentOf(path)));
}

function count(
  value: unknown,
  tally: { keys: number; hugeNumber: boolean; tooDeep: boolean },
  depth: number,
): void {
  if (isHuge(value)) tally.hugeNumber = true;
  if (depth > DEEPEST) tally.tooDeep = true;
  if (typeof value !== "object" || value === null || tally.tooDeep) return;
  const children: unknown[] = Object.values(value);
  if (!Array.isArray(value)) tally.keys += children.length;
  for (const child of children) count(child, tally, depth + 1);
}

function isHuge(value: unknown): boolean {
  return typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

function place(line: number, character: number): TextPosition {
  return { line: line + 1, column: character + 1 };
}

import { RaufError } from "../../schemas/error.ts";

/** One flag of a verb. Its key in the declaration is its name in camel case: `noVerify` is `--no-verify`. */
export interface Flag<T = unknown> {
  describe: string;
  /** What follows the flag, such as `["ID", "TEXT"]`. A switch has none. */
  operands: string[];
  aliases?: string[];
  choices?: readonly (string | number)[];
  /** Turns the operands of all its uses, in order, into its value. A switch that is on has one. */
  read(given: string[], name: string): T;
}

export type Flags = Record<string, Flag>;

interface Range {
  min?: number;
  max?: number;
}

export function toggle(describe: string): Flag<boolean> {
  return { describe, operands: [], read: (given) => given.length > 0 };
}

/** A flag with one value, where the last use counts. `parse` gives `undefined` for a bad value. */
export function custom<T>(
  operand: string,
  describe: string,
  expected: string,
  parse: (text: string) => T | undefined,
): Flag<T | undefined> {
  const check = (value: string, name: string) => {
    const parsed = parse(value);
    if (parsed !== undefined) return parsed;
    throw new RaufError("USAGE_ERROR", `${name} takes ${expected}, not ${JSON.stringify(value)}.`);
  };
  return {
    describe,
    operands: [operand],
    read: (given, name) => given.map((value) => check(value, name)).at(-1),
  };
}

/** Text that may be empty. */
export function text(operand: string, describe: string): Flag<string | undefined> {
  return custom(operand, describe, "text", (value) => value);
}

/** Text that may not be blank: a name, an id, a path. */
export function word(operand: string, describe: string): Flag<string | undefined> {
  return custom(operand, describe, "a value", (value) => (value.trim() ? value : undefined));
}

/** A whole number, from 1 unless `min` says otherwise. */
export function integer(operand: string, describe: string, { min = 1, max }: Range = {}) {
  const range = max === undefined ? `of ${min} or more` : `from ${min} to ${max}`;
  return custom(operand, describe, `a whole number ${range}`, (value) => {
    const number = /^\d+$/.test(value) ? Number(value) : NaN;
    return number >= min && number <= (max ?? Number.MAX_SAFE_INTEGER) ? number : undefined;
  });
}

/** A number above zero, which may have a fraction. */
export function positive(operand: string, describe: string, { max }: Pick<Range, "max"> = {}) {
  const expected = `a number above 0${max === undefined ? "" : `, up to ${max}`}`;
  return custom(operand, describe, expected, (value) => {
    const number = /^\d*\.?\d+$/.test(value) ? Number(value) : NaN;
    return number > 0 && number <= (max ?? Number.MAX_SAFE_INTEGER) ? number : undefined;
  });
}

export function choice<const T extends string | number>(
  operand: string,
  describe: string,
  choices: readonly T[],
): Flag<T | undefined> {
  const find = (value: string) => choices.find((candidate) => String(candidate) === value);
  return { ...custom(operand, describe, `one of ${choices.join(", ")}`, find), choices };
}

/** Every use counts. */
export function repeated(operand: string, describe: string): Flag<string[] | undefined> {
  return {
    describe: `${describe} (repeatable)`,
    operands: [operand],
    read: (given) => (given.length > 0 ? given : undefined),
  };
}

/** Values between commas, from every use. An empty value gives an empty list. */
export function list(operand: string, describe: string): Flag<string[] | undefined> {
  const split = (value: string) => value.split(",").map((part) => part.trim());
  return {
    describe,
    operands: [operand],
    read: (given) =>
      given.length > 0 ? [...new Set(given.flatMap(split).filter(Boolean))] : undefined,
  };
}

/** Two values a use, and every use counts. */
export function pairs(operands: [string, string], describe: string): Flag<[string, string][]> {
  return {
    describe: `${describe} (repeatable)`,
    operands,
    read: (given) =>
      given.flatMap((first, index): [string, string][] =>
        index % 2 === 0 ? [[first, given[index + 1] ?? ""]] : [],
      ),
  };
}

export function withDefault<T>(flag: Flag<T | undefined>, fallback: NoInfer<T>): Flag<T> {
  return {
    ...flag,
    describe: `${flag.describe} (default: ${String(fallback)})`,
    read: (given, name) => flag.read(given, name) ?? fallback,
  };
}

export function required<T>(flag: Flag<T | undefined>): Flag<T> {
  return {
    ...flag,
    describe: `${flag.describe} (required)`,
    read(given, name) {
      const value = flag.read(given, name);
      if (value !== undefined) return value;
      throw new RaufError("USAGE_ERROR", `${[name, ...flag.operands].join(" ")} is required.`);
    },
  };
}

/** Further names, without dashes: `alias(toggle("…"), "d")`. */
export function alias<T>(flag: Flag<T>, ...aliases: string[]): Flag<T> {
  return { ...flag, aliases };
}

/** For verbs that call `confirm`. */
export const yes = alias(toggle("Do not ask for confirmation"), "y");

// Options for yargs. Each value arrives as it was typed, and `coerce` checks and converts it.

interface Range {
  min?: number;
  max?: number;
}

/** A switch. As a yargs `boolean`, it would take a following `true` or `false` as its value. */
export function toggle(describe: string) {
  return { describe, nargs: 0, coerce: (): boolean => true };
}

/** For commands that call `confirm`. */
export const yes = { ...toggle("Do not ask for confirmation"), alias: "y" };

/** A flag with one value, where the last use counts. `parse` gives `undefined` for a bad value. */
export function custom<T>(
  operand: string,
  describe: string,
  expected: string,
  parse: (text: string) => T | undefined,
) {
  const check = (value: string): T => {
    const parsed = parse(value);
    if (parsed === undefined) throw new Error(`takes ${expected}, not ${JSON.stringify(value)}`);
    return parsed;
  };
  return withValues(operand, describe, (values) => last<T>(values.map(check)));
}

/** Text that may be empty. */
export function text(operand: string, describe: string) {
  return withValues(operand, describe, last<string>);
}

/** Text that may not be blank: a name, an id, a path. */
export function word(operand: string, describe: string) {
  return custom(operand, describe, "a value", (value) => (value.trim() ? value : undefined));
}

export function agent(describe: string) {
  return { ...word("ID", describe), alias: "provider" };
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
) {
  // yargs refuses what is none of the choices.
  const coerce = (given: T | T[]) => {
    const values = Array.isArray(given) ? given : [given];
    const read = values.map((value) => choices.find((each) => String(each) === value) ?? value);
    return read.find((value) => !choices.includes(value)) ?? last<T>(read);
  };
  return { operand, describe, choices, nargs: 1, coerce };
}

/** Every use counts. */
export function repeated(operand: string, describe: string) {
  return withValues(operand, `${describe} (repeatable)`, (values) => values);
}

/** Values between commas, from every use. An empty value gives an empty list. */
export function list(operand: string, describe: string) {
  const split = (value: string) => value.split(",").map((part) => part.trim());
  return withValues(operand, describe, (values) => [
    ...new Set(values.flatMap(split).filter(Boolean)),
  ]);
}

/** Two values a use, and every use counts. */
export function pairs(operands: string, describe: string) {
  const inPairs = (values: string[]) =>
    values.flatMap((first, index): [string, string][] =>
      index % 2 === 0 ? [[first, values[index + 1] ?? ""]] : [],
    );
  return { ...withValues(operands, `${describe} (repeatable)`, inPairs), nargs: 2 };
}

function withValues<T>(operand: string, describe: string, read: (values: string[]) => T) {
  // yargs gives an array for a flag that is used more than once.
  const coerce = (given: string | string[]) => read([given].flat().map(String));
  return { operand, describe, nargs: 1, coerce };
}

function last<T>(given: T | T[]): T {
  return Array.isArray(given) ? given.reduce((_earlier, later) => later) : given;
}

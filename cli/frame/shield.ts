import { RaufError } from "../../schemas/error.ts";
import { findFlag, type Verb } from "./verb.ts";

// No argument can hold a NUL, so this mark is never the user's.
const MARK = "\0";
const FLAG = /^(--?[a-z][\w.-]*)(?:=(.*))?$/is;

/**
 * Marks each value and positional, so that yargs passes it on as it was typed. Unmarked, yargs
 * reads `- use Postgres` as flags and `1e3` as a number, and drops the quotes of `--title="a"`.
 */
export function shield(argv: string[], verbs: Verb[]) {
  const tokens: string[] = [];
  const words: string[] = [];
  let verb: Verb | undefined;
  let operandsDue = 0;
  let onlyText = false;

  for (const token of argv) {
    const [, name = "", value] = (onlyText ? undefined : FLAG.exec(token)) ?? [];
    const flag = name ? findFlag(verb, name) : undefined;
    if (token === "--" && !onlyText) {
      onlyText = true;
    } else if (flag?.operands.length === 0 && value !== undefined) {
      throw new RaufError("USAGE_ERROR", `${name} takes no value. Give it alone, or leave it out.`);
    } else if (flag) {
      tokens.push(name, ...(value === undefined ? [] : [MARK + value]));
      operandsDue = flag.operands.length - (value === undefined ? 0 : 1);
    } else if (operandsDue > 0) {
      tokens.push(MARK + token);
      operandsDue--;
    } else if (name) {
      tokens.push(name);
    } else if (verb) {
      tokens.push(MARK + token);
    } else if (token === "help") {
      tokens.push("--help");
    } else {
      tokens.push(token);
      words.push(token);
      verb = verbs.find((candidate) => candidate.name === words.join(" "));
    }
  }
  return { tokens, verb, words };
}

/**
 * What yargs would give for a line such as `status . --json`, where every flag is a known switch
 * under its full name. Scripts poll with such lines, and yargs takes 7 ms to set up.
 */
export function onlySwitches(verb: Verb, tokens: string[]): Record<string, unknown> | undefined {
  const flags = tokens.filter((token) => token.startsWith("-"));
  const isSwitch = (name: string) => {
    const flag = findFlag(verb, name);
    return flag?.operands.length === 0 && !flag.aliases?.includes(name.replace(/^-+/, ""));
  };
  if (!flags.every(isSwitch)) return undefined;
  return { ...Object.fromEntries(flags.map((name) => [name.slice(2), true])), _: tokens };
}

/** The marked values in what yargs has parsed. */
export function unshield(parsed: unknown): string[] {
  return [parsed]
    .flat()
    .flatMap((value) =>
      typeof value === "string" && value.startsWith(MARK) ? value.slice(1) : [],
    );
}

import { statSync } from "node:fs";
import { RaufError } from "../../schemas/error.ts";
import { resolvePaths } from "../../services/store/paths.ts";
import type { Flags } from "./flag.ts";
import { unshield } from "./shield.ts";
import { allFlagsOf, flagName, synopsis, type Verb } from "./verb.ts";

/** Turns what yargs has parsed into the arguments of the verb's handler. */
export function readArgs(verb: Verb, parsed: Record<string, unknown>): Record<string, unknown> {
  const flags = readFlags(allFlagsOf(verb), parsed);
  const words = unshield(parsed._);
  const path = (startsWithPath(verb, words) ? words.shift() : undefined) ?? ".";
  const args = { ...flags, ...readPositionals(verb, words) };
  if (verb.target !== "backlog") return verb.target ? { ...args, path } : args;
  return { ...args, paths: resolvePaths(path, unshield(parsed.backlog).at(-1)) };
}

function readFlags(flags: Flags, parsed: Record<string, unknown>) {
  return Object.fromEntries(
    Object.entries(flags).map(([key, flag]) => {
      const value = parsed[flagName(key)];
      const given = flag.operands.length === 0 && value ? ["on"] : unshield(value);
      return [key, flag.read(given, `--${flagName(key)}`)];
    }),
  );
}

/** `[path]` comes first and may be left out. Where the count does not tell, a folder is a path. */
function startsWithPath(verb: Verb, words: string[]): boolean {
  const [first] = words;
  if (!verb.target || first === undefined) return false;
  const positionals = Object.values(verb.positionals ?? {});
  if (first === "." || words.length > positionals.length) return true;
  const needed = positionals.filter(({ optional }) => !optional).length;
  return (
    words.length > needed && statSync(first, { throwIfNoEntry: false })?.isDirectory() === true
  );
}

function readPositionals(verb: Verb, words: string[]) {
  const positionals = Object.entries(verb.positionals ?? {});
  const refuse = (problem: string) =>
    new RaufError("USAGE_ERROR", `${problem} Usage: ${synopsis(verb)}`);
  if (words.length > positionals.length) {
    const extra = JSON.stringify(words[positionals.length]);
    throw refuse(`${extra} is one argument too many. Put quotes around text that has spaces.`);
  }
  return Object.fromEntries(
    positionals.map(([name, { optional, choices }], index) => {
      const word = words[index];
      if (word === undefined && !optional) throw refuse(`<${name}> is missing.`);
      if (word !== undefined && choices && !choices.includes(word)) {
        throw refuse(`<${name}> is one of ${choices.join(", ")}, not ${JSON.stringify(word)}.`);
      }
      return [name, word];
    }),
  );
}

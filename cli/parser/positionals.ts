import { statSync } from "node:fs";
import { RaufError } from "../../schemas/error.ts";
import { type Command, synopsis } from "./command.ts";

/** Names a command's words. yargs cannot, since it has no optional positional before a required one. */
export function readPositionals(command: Command, typed: string[]) {
  const [path = ".", ...words] = startsWithPath(command, typed) ? typed : [".", ...typed];
  const positionals = Object.entries(command.positionals ?? {});
  const refuse = (problem: string) =>
    new RaufError(
      "USAGE_ERROR",
      `${problem} Usage: ${synopsis(command)}\nSee: rauf ${command.name} --help`,
    );
  if (words.length > positionals.length) {
    const extra = JSON.stringify(words[positionals.length]);
    throw refuse(`${extra} is one argument too many. Put quotes around text that has spaces.`);
  }
  const named = positionals.map(([name, { optional, choices }], index) => {
    const word = words[index];
    if (word === undefined && !optional) throw refuse(`<${name}> is missing.`);
    if (word !== undefined && choices && !choices.includes(word)) {
      throw refuse(`<${name}> is one of ${choices.join(", ")}, not ${JSON.stringify(word)}.`);
    }
    return [name, word] as const;
  });
  return { ...Object.fromEntries(named), path };
}

/** `[path]` comes first and may be left out. Where the count does not tell, a folder is a path. */
function startsWithPath(command: Command, words: string[]): boolean {
  const [first] = words;
  if (!command.target || first === undefined) return false;
  const positionals = Object.values(command.positionals ?? {});
  if (first === "." || words.length > positionals.length) return true;
  const needed = positionals.filter(({ optional }) => !optional).length;
  return (
    words.length > needed && statSync(first, { throwIfNoEntry: false })?.isDirectory() === true
  );
}

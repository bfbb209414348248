import yargs from "yargs";
import { RaufError } from "../../schemas/error.ts";
import { allFlagsOf, flagName, type Verb } from "./verb.ts";

/** Parses one verb's shielded command line. A flag that is unknown or lacks its value is thrown. */
export function parseTokens(verb: Verb, tokens: string[]): Record<string, unknown> {
  const options = Object.entries(allFlagsOf(verb)).map(
    ([key, { operands, aliases = [] }]) =>
      [flagName(key), { alias: aliases, nargs: operands.length }] as const,
  );
  return yargs()
    .locale("en")
    .parserConfiguration({
      "boolean-negation": false,
      "camel-case-expansion": false,
      "dot-notation": false,
    })
    .help(false)
    .version(false)
    .options(Object.fromEntries(options))
    .strictOptions()
    .updateStrings({
      "Not enough arguments following: %s":
        "A value is missing after --%s. Put -- before a value that is spelt like a flag",
    })
    .fail((message) => {
      throw new RaufError(
        "USAGE_ERROR",
        `${message.replace(/^Unknown argument/, "Unknown flag")}.`,
      );
    })
    .parseSync(tokens);
}

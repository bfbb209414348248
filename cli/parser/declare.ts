import type { Argv, Options } from "yargs";
import { Parser } from "yargs/helpers";
import { messageOf } from "../../schemas/error.ts";
import {
  type Command,
  type Flags,
  flagsOf,
  GLOBAL_FLAGS,
  positionalsOf,
  synopsis,
} from "./command.ts";
import { unmarkText } from "./literal-text.ts";

/** Tells yargs what holds for every command. */
export function declareGlobals(parser: Argv): Argv {
  return parser
    .scriptName("rauf")
    .locale("en")
    .parserConfiguration({
      "boolean-negation": false,
      "dot-notation": false,
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "populate--": true,
      // So that `--title -x` is a title. Those that no flag has taken are refused afterwards.
      "unknown-options-as-args": true,
    })
    .updateStrings({
      "Commands:": "All commands:",
      "Positionals:": "Arguments:",
      "Not enough arguments following: %s":
        "A value is missing after --%s. Put = before a value that is spelt like a flag",
      "Argument unexpected for: %s": "--%s takes no value. Give it alone, or leave it out",
      "Argument: %s, Given: %s, Choices: %s": "--%s cannot be %s. It is one of %s",
    })
    .middleware((argv) => {
      for (const key of Object.keys(argv)) if (key !== "_") argv[key] = unmarkText(argv[key]);
    }, true)
    .version(false)
    .options(optionsOf(GLOBAL_FLAGS, "Global flags:"))
    .option("get-yargs-completions", { hidden: true, type: "boolean" })
    .exitProcess(false);
}

export function declareCommand(parser: Argv, command: Command): Argv {
  for (const [name, { describe, choices }] of Object.entries(positionalsOf(command))) {
    parser.positional(name, { describe, ...(choices && { choices }) });
  }
  // A default command shares the help of its group.
  if (!command.isDefault) parser.usage(`${synopsis(command)}\n\n${command.describe}`);
  // `example()` would fold a long command line into a column, from which it cannot be pasted.
  for (const [line, effect] of Object.entries(command.examples ?? {})) {
    parser.epilogue(`# ${effect}\n${line}`);
  }
  return parser.options(optionsOf(flagsOf(command), "Flags:"));
}

function optionsOf(flags: Flags, group: string): Record<string, Options> {
  const options = Object.entries(flags).map(([key, { operand, describe, coerce, ...option }]) => {
    const name = Parser.decamelize(key);
    const coerceNamingFlag = (given: unknown): unknown => {
      try {
        return coerce ? coerce(given) : given;
      } catch (error) {
        throw new Error(`--${name} ${messageOf(error)}`);
      }
    };
    const text = operand ? `${operand}: ${describe}` : describe;
    return [name, { ...option, group, describe: text, coerce: coerceNamingFlag }];
  });
  return Object.fromEntries(options);
}

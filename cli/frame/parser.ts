import yargs, { type Argv } from "yargs";
import { RaufError } from "../../schemas/error.ts";
import type { Flags } from "./flag.ts";
import { flagName, flagsOf, GLOBAL_FLAGS, nextWords, synopsis, type Verb } from "./verb.ts";

/** The yargs command tree of these verbs. It prints nothing, and throws a user's mistake. */
export function createParser(verbs: Verb[]): Argv {
  const parser = yargs()
    .scriptName("rauf")
    .locale("en")
    .parserConfiguration({
      "boolean-negation": false,
      "camel-case-expansion": false,
      "dot-notation": false,
      "greedy-arrays": false,
      "parse-numbers": false,
      "parse-positional-numbers": false,
    })
    .help(false)
    .version(false)
    .exitProcess(false)
    .wrap(Math.min(process.stdout.columns || 100, 120))
    .updateStrings({
      "Not enough arguments following: %s":
        "A value is missing after --%s. Put -- before a value that is spelt like a flag",
    })
    .fail((message, error) => {
      throw message ? new RaufError("USAGE_ERROR", message.replace(/(?<![.?])$/, ".")) : error;
    });
  addFlags(parser, GLOBAL_FLAGS, "Global flags:");
  return addGroup(parser, verbs, "");
}

function addGroup(parser: Argv, verbs: Verb[], group: string): Argv {
  for (const [word, members] of nextWords(verbs, group)) {
    const name = `${group} ${word}`.trim();
    const verb = members.find((member) => member.name === name);
    const shown = members.filter(({ hidden }) => !hidden);
    const describe = verb?.describe ?? [...nextWords(shown, name).keys()].join(", ");
    const build = (inner: Argv) => (verb ? addVerb(inner, verb) : addGroup(inner, members, name));
    if (shown.length > 0) parser.command(word, describe, build);
    else parser.command(word, false, build);
  }
  return parser.usage(`${["rauf", group].join(" ").trim()} <command>`);
}

function addVerb(parser: Argv, verb: Verb): Argv {
  const positionals = Object.entries(verb.positionals ?? {}).map(
    ([name, { describe }]) => `\n  ${name}: ${describe}`,
  );
  if (verb.target) positionals.unshift("\n  path: The project's folder (default: .)");
  parser.usage(`${synopsis(verb)}\n\n${verb.describe}${positionals.join("")}`);
  for (const [command, effect] of Object.entries(verb.examples ?? {})) {
    parser.example(`${command}\n    ${effect}`, "");
  }
  return addFlags(parser, flagsOf(verb), "Flags:");
}

function addFlags(parser: Argv, flags: Flags, group: string): Argv {
  for (const [key, { describe, operands, aliases = [], choices }] of Object.entries(flags)) {
    const takes = choices?.join("|") ?? operands.join(" ");
    parser.option(flagName(key), {
      describe: takes ? `${takes}: ${describe}` : describe,
      alias: aliases,
      group,
      nargs: operands.length,
    });
  }
  return parser;
}

import { Parser } from "yargs/helpers";
import { COMMANDS } from "../cli/commands/index.ts";
import {
  type Command,
  type Flags,
  flagsOf,
  GLOBAL_FLAGS,
  synopsis,
} from "../cli/parser/command.ts";

const INTRODUCTION = `# Command line

<!-- Generated from cli/commands/ by \`npm run generate\`. -->

\`rauf <command> --help\` prints the same as this page.

- \`[path]\` is the project's folder, and comes before an id. It may be left out for the current folder.
- An unknown flag or a bad value is exit 2, before anything happens. If a flag with one value is repeated, the last counts.
- Ids and answers stay text: \`003\` is not 3. Put \`--\` before text that is spelt like a flag: \`rauf backlog answer 003 -- --force\`.
- A command that asks for confirmation refuses without a terminal, unless it gets \`--yes\`.
- An error goes to stderr, or under \`--json\` to stdout as \`{"error":{"code","message","details"}}\`. Its exit code is 2 for a refusal or a
  file that cannot be used, and 1 for work that failed. [Supervising](supervising.md) has the exit codes of a run.
- On Windows, run rauf inside WSL. Outside it, only the commands that just read the backlog work.`;

/** The text of docs/cli.md. */
export function cliReference(): string {
  const verbs = COMMANDS.filter(({ hidden }) => !hidden);
  const index = verbs.map(({ name, describe }) => [
    `[${name}](#${name.replaceAll(" ", "-")})`,
    describe,
  ]);
  const blocks = [
    INTRODUCTION,
    table(["Global flag", "Meaning"], flagRows(GLOBAL_FLAGS)),
    table(["Command", "What it does"], index),
    ...verbs.flatMap(section),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function section(verb: Command): string[] {
  const positionals = Object.entries(verb.positionals ?? {}).map(
    ([name, { describe, choices }]) => [`\`${name}\``, withChoices(describe, choices)],
  );
  const rows = [...positionals, ...flagRows(flagsOf(verb))];
  const examples = Object.entries(verb.examples ?? {}).map(
    ([command, effect]) => `# ${effect}\n${command}`,
  );
  return [
    `## ${verb.name}`,
    `\`${synopsis(verb)}\``,
    `${verb.describe}.`,
    ...(rows.length > 0 ? [table(["Argument", "Meaning"], rows)] : []),
    ...(examples.length > 0 ? [["```sh", ...examples, "```"].join("\n")] : []),
  ];
}

function flagRows(flags: Flags): string[][] {
  return Object.entries(flags).map(([key, flag]) => {
    const names = [Parser.decamelize(key), flag.alias ?? []].flat();
    const spellings = names.map((name) => (name.length > 1 ? `--${name}` : `-${name}`));
    const meaning = [
      flag.describe,
      flag.demandOption && "(required)",
      flag.default && `(default: ${flag.default})`,
    ];
    const term = `${spellings.join(", ")} ${flag.operand ?? ""}`.trim();
    return [`\`${term}\``, withChoices(meaning.filter(Boolean).join(" "), flag.choices)];
  });
}

function withChoices(meaning: string, choices?: readonly unknown[]): string {
  return choices ? `${meaning}. One of: ${choices.join(", ")}` : meaning;
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replace(/[|<]/g, "\\$&")).join(" | ")} |`;
  return [line(header), "|---|---|", ...rows.map(line)].join("\n");
}

import { flagRows, positionalRows } from "../cli/frame/help.ts";
import { type Declaration, flagsOf, GLOBAL_FLAGS, synopsis } from "../cli/frame/verb.ts";
import { VERBS } from "../cli/verbs/all.ts";

const INTRODUCTION = `# Command line

<!-- Generated from cli/verbs/ by \`npm run generate\`. -->

\`rauf <command> --help\` prints the same as this page.

- \`[path]\` is the project's folder, and comes before an id. It may be left out for the current folder.
- An unknown flag or a bad value is exit 2, before anything happens. If a flag with one value is repeated, the last counts.
- Ids and answers stay text: \`003\` is not 3. Put \`--\` before text that is spelt like a flag: \`rauf backlog answer 003 -- --force\`.
- A command that asks for confirmation refuses without a terminal, unless it gets \`--yes\`.
- An error goes to stderr, or under \`--json\` to stdout as \`{"error":{"code","message","details"}}\`. Its exit code is 2 for a refusal or a
  file that cannot be used, and 1 for work that failed. [Supervising](supervising.md) has the exit codes of a run.
- To start faster, rauf keeps its compiled code in \`dist/cache\`, or in \`~/.cache/rauf\` if it may not write there. Deleting it is safe.`;

/** The text of docs/cli.md. */
export function cliReference(): string {
  const verbs = VERBS.filter(({ hidden }) => !hidden);
  const index = verbs.map(({ name, describe }) => [
    `[${name}](#${name.replaceAll(" ", "-")})`,
    describe,
  ]);
  const blocks = [
    INTRODUCTION,
    table(["Global flag", "Meaning"], flagRows(GLOBAL_FLAGS).map(inCode)),
    table(["Command", "What it does"], index),
    ...verbs.flatMap(section),
  ];
  return `${blocks.join("\n\n")}\n`;
}

function section(verb: Declaration): string[] {
  const rows = [...positionalRows(verb).slice(verb.target ? 1 : 0), ...flagRows(flagsOf(verb))];
  const examples = Object.entries(verb.examples ?? {}).map(
    ([command, effect]) => `# ${effect}\n${command}`,
  );
  return [
    `## ${verb.name}`,
    `\`${synopsis(verb)}\``,
    `${verb.describe}.`,
    ...(rows.length > 0 ? [table(["Argument", "Meaning"], rows.map(inCode))] : []),
    ...(examples.length > 0 ? [["```sh", ...examples, "```"].join("\n")] : []),
  ];
}

function inCode([term, meaning]: [string, string]): string[] {
  return [`\`${term}\``, meaning];
}

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replace(/[|<]/g, "\\$&")).join(" | ")} |`;
  return [line(header), "|---|---|", ...rows.map(line)].join("\n");
}

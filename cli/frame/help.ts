import type { Flags } from "./flag.ts";
import type { Colors } from "./output.ts";
import { type Declaration, flagsOf, GLOBAL_FLAGS, spellings, synopsis } from "./verb.ts";

type Row = [term: string, meaning: string];

const INTRODUCTION = `Works through a backlog unattended: gives each item to a coding agent, verifies the result
and commits it. To see it work, run: rauf demo`;

/** The help of one verb, or of the verbs below a group. The group of all verbs is "". */
export function helpText(verbs: Declaration[], name: string, colors: Colors): string {
  const width = Math.min(process.stdout.columns || 100, 120);
  const section = (title: string, rows: Row[]) =>
    rows.length > 0 ? [`${colors.bold(title)}\n${definitions(rows, width)}`] : [];
  const globals = section("Global flags", flagRows(GLOBAL_FLAGS));

  const verb = verbs.find((candidate) => candidate.name === name);
  if (verb) {
    const examples = Object.entries(verb.examples ?? {}).map(
      ([command, effect]) => `\n  ${colors.dim(`# ${effect}`)}\n  ${command}`,
    );
    return [
      `Usage: ${synopsis(verb)} [flags]`,
      verb.describe,
      ...section("Arguments", positionalRows(verb)),
      ...section("Flags", flagRows(flagsOf(verb))),
      ...globals,
      ...(examples.length > 0 ? [colors.bold("Examples") + examples.join("")] : []),
    ].join("\n\n");
  }
  const command = `rauf ${name}`.trim();
  const rows = verbs
    .filter((member) => !member.hidden && `rauf ${member.name}`.startsWith(`${command} `))
    .map((member): Row => [member.name, member.describe]);
  return [
    `Usage: ${command} <command> [flags]`,
    ...(name ? [] : [INTRODUCTION]),
    ...section("Commands", rows),
    ...globals,
    "Add --help to a command for its flags.",
  ].join("\n\n");
}

export function positionalRows({ target, positionals = {} }: Declaration): Row[] {
  const rows = Object.entries(positionals).map(([name, { describe, choices }]): Row => [
    name,
    withChoices(describe, choices),
  ]);
  return target ? [["path", "The project's folder (default: .)"], ...rows] : rows;
}

export function flagRows(flags: Flags): Row[] {
  return Object.entries(flags).map(([key, flag]) => [
    [spellings(key, flag).join(", "), ...flag.operands].join(" "),
    withChoices(flag.describe, flag.choices),
  ]);
}

function withChoices(describe: string, choices?: readonly (string | number)[]): string {
  return choices ? `${describe}. One of: ${choices.join(", ")}` : describe;
}

function definitions(rows: Row[], width: number): string {
  const indent = Math.max(...rows.map(([term]) => term.length)) + 4;
  const line = new RegExp(`\\S.{0,${Math.max(width - indent, 30) - 1}}(?= |$)|\\S+`, "g");
  const wrap = (text: string) => text.match(line)?.join(`\n${" ".repeat(indent)}`) ?? "";
  return rows.map(([term, meaning]) => `  ${term}`.padEnd(indent) + wrap(meaning)).join("\n");
}

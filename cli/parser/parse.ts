import yargs, { type Arguments, type Argv } from "yargs";
import { RaufError } from "../../schemas/error.ts";
import { type Command, positionalsOf } from "./command.ts";
import { declareCommand, declareGlobals } from "./declare.ts";
import { isSpeltLikeFlag, markText, unmarkText } from "./literal-text.ts";
import { readPositionals } from "./positionals.ts";

export interface Program {
  introduction: string;
  commands: Command[];
  /** What each group of commands is for, by its name. */
  groups: Record<string, string>;
}

/** What a command line asks for, or `undefined` if yargs has printed it: help or completions. */
export function parseCommandLine(words: string[], program: Program) {
  const asked: { command: Command; args: ReturnType<typeof readArguments> }[] = [];

  function addGroup(parser: Argv, group: string): void {
    parser.fail(refusal(group));
    for (const { word, name, command } of membersOf(group, program.commands)) {
      if (!command) {
        parser.command(word, program.groups[name] ?? "", (inner) => addGroup(inner, name));
        continue;
      }
      parser.command({
        command: command.isDefault ? [word, "$0"] : word,
        describe: command.hidden ? false : command.describe,
        builder: (inner) => declareCommand(inner, command).fail(refusal(name)),
        handler(argv) {
          asked.push({ command, args: readArguments(command, argv) });
          // Or yargs would now lay out the command's help, which nobody has asked for.
          throw new Error("The command line is read.");
        },
      });
    }
  }

  const parser = declareGlobals(yargs()).usage(program.introduction);
  addGroup(parser, "");
  const [first = "help", ...rest] = words;
  const line = [first === "help" ? "--help" : first, ...rest].map(markText);
  parser.wrap(Math.min(process.stdout.columns || 100, 120));
  try {
    const argv = parser.parseSync(line);
    if (!argv.getYargsCompletions) assertKnown("", argv, program.commands);
  } catch (error) {
    if (asked.length === 0) throw error;
  }
  return asked[0];
}

/** The commands and groups that can follow `group`, which is "" for the first word. */
function membersOf(group: string, commands: Command[]) {
  const prefix = group && `${group} `;
  const words = commands
    .filter(({ name }) => name.startsWith(prefix))
    .map(({ name }) => name.slice(prefix.length).replace(/ .*/, ""));
  return [...new Set(words)].map((word) => {
    const name = prefix + word;
    return { word, name, command: commands.find((command) => command.name === name) };
  });
}

function readArguments(command: Command, argv: Arguments) {
  const nameWords = command.name.split(" ");
  const words = argv._.map(String).filter((word, index) => word !== nameWords[index]);
  // yargs would also take a positional as a flag.
  const asFlags = Object.keys(positionalsOf(command)).filter((name) => argv[name] !== undefined);
  const unknown = [...words.filter(isSpeltLikeFlag), ...asFlags.map((name) => `--${name}`)];
  if (unknown.length > 0) refusal(command.name)(`Unknown flag: ${unknown.join(", ")}`);
  const text = [unmarkText(words), argv["--"] ?? []].flat().map(String);
  const backlog = typeof argv.backlog === "string" ? argv.backlog : undefined;
  return { ...argv, ...readPositionals(command, text), backlog };
}

/** Refuses a line that names no command, unless it asks for the help of a group. */
function assertKnown(group: string, argv: Arguments, commands: Command[]): void {
  const word = unmarkText(argv._[group ? group.split(" ").length : 0]);
  const members = membersOf(group, commands);
  const member = members.find((each) => each.word === word);
  if (member?.command || (word === undefined && argv.help)) return;
  if (member) return assertKnown(member.name, argv, commands);
  const names = members.filter(({ command }) => !command?.hidden).map((each) => each.word);
  const problem = word === undefined ? "needs a command" : `has no command ${JSON.stringify(word)}`;
  refusal(group)(`${typed(group)} ${problem}. It has: ${names.join(", ")}`);
}

function refusal(name: string) {
  return (message: string, error?: unknown): never => {
    if (error instanceof RaufError) throw error;
    throw new RaufError("USAGE_ERROR", `${message}.\nSee: ${typed(name)} --help`);
  };
}

function typed(name: string): string {
  return `rauf ${name}`.trim();
}

import type { InferredOptionTypes, Options } from "yargs";
import type { BacklogStore } from "../../services/backlog/store.ts";
import type { BacklogPaths } from "../../services/store/paths.ts";
import type { Output } from "../terminal/output.ts";
import * as flag from "./flag.ts";

/** yargs options, by their names in camel case: `noVerify` is `--no-verify`. */
export type Flags = Record<string, Options & { operand?: string }>;

export type FlagValues<F extends Flags> = InferredOptionTypes<F>;

type Positionals = Record<
  string,
  { describe: string; optional?: true; choices?: readonly string[] }
>;

type PositionalValues<P> = {
  [K in keyof P]:
    | (P[K] extends { choices: readonly (infer T)[] } ? T : string)
    | (P[K] extends { optional: true } ? undefined : never);
};

/** What each `target` gives the handler. Both add `[path]`, and "backlog" adds `--backlog`. */
interface Targets {
  none: unknown;
  project: { path: string };
  backlog: { paths: BacklogPaths; store: BacklogStore };
}

export interface Command<Args = object, F = Flags, P = Positionals, T = keyof Targets> {
  /** As it is typed, such as "loop wait". The words before the last are groups. */
  name: string;
  describe: string;
  target?: T;
  /** In the order in which they are typed. */
  positionals?: P;
  flags?: F;
  /** Whole command lines, each with what it does. */
  examples?: Record<string, string>;
  /** Left out of the help, the completions and the reference. */
  hidden?: true;
  /** Also runs when only its group is typed. */
  isDefault?: true;
  /** It starts no process and asks about none. Every other command refuses on Windows. */
  worksOnWindows?: true;
  /** Gives the exit code, unless that is 0. The process ends as soon as the output is flushed. */
  handler(args: Args, out: Output): number | void | Promise<number | void>;
}

export const GLOBAL_FLAGS = {
  json: flag.toggle("Print the result, or the error, as JSON"),
  quiet: { ...flag.toggle("Print only errors and what was asked for"), alias: "q" },
  noColor: flag.toggle("Print no colours (also NO_COLOR, or no terminal)"),
  root: flag.word("DIR", "The folder that holds your projects, instead of rootDirectory"),
  help: { ...flag.toggle("Show help"), alias: "h" },
  version: flag.toggle("Show the version"),
};

/** Types a handler's arguments by the declaration beside it. */
export function defineCommand<
  const F extends Flags = {},
  const P extends Positionals = {},
  T extends keyof Targets = "none",
>(
  command: Command<
    FlagValues<F> & FlagValues<typeof GLOBAL_FLAGS> & PositionalValues<P> & Targets[T],
    F,
    P,
    T
  >,
): Command {
  return command;
}

export function flagsOf({ flags, target }: Command): Flags {
  const backlog = flag.word("DIR", "The backlog's folder in the project (default: .rauf)");
  return { ...flags, ...(target === "backlog" && { backlog }) };
}

export function positionalsOf({ positionals, target }: Command): Positionals {
  const path = { describe: "The project's folder (default: .)", optional: true } as const;
  return { ...(target && { path }), ...positionals };
}

/** Such as `rauf backlog show [path] <id>`. */
export function synopsis(command: Command): string {
  const words = Object.entries(positionalsOf(command)).map(([name, { optional }]) =>
    optional ? `[${name}]` : `<${name}>`,
  );
  return ["rauf", command.name, ...words].join(" ");
}

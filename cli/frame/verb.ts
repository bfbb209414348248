import type { BacklogPaths } from "../../services/store/paths.ts";
import * as flag from "./flag.ts";
import type { Flag, Flags } from "./flag.ts";
import type { Output } from "./output.ts";

export interface Positional {
  describe: string;
  optional?: true;
  choices?: readonly string[];
}

export interface Declaration {
  /** As it is typed, such as "loop wait". The words before the last are groups. */
  name: string;
  describe: string;
  /**
   * Adds `[path]` before the positionals. The handler of a "project" verb gets it as `path`. A
   * "backlog" verb also takes `--backlog`, and its handler gets `paths`.
   */
  target?: "project" | "backlog";
  /** In the order in which they are typed. */
  positionals?: Record<string, Positional>;
  flags?: Flags;
  /** Whole command lines, each with what it does. */
  examples?: Record<string, string>;
  /** Left out of the help, the completions and the reference. */
  hidden?: true;
}

export const GLOBAL_FLAGS = {
  json: flag.toggle("Print the result, or the error, as JSON"),
  quiet: flag.alias(flag.toggle("Print only errors and what was asked for"), "q"),
  noColor: flag.toggle("Print no colours (also NO_COLOR, or no terminal)"),
  root: flag.word("DIR", "The folder that holds your projects, instead of rootDirectory"),
  help: flag.alias(flag.toggle("Show help"), "h"),
  version: flag.toggle("Show the version"),
};

const BACKLOG_FLAG = flag.word("DIR", "The backlog's folder in the project (default: .rauf)");

export type FlagValues<F> = { -readonly [K in keyof F]: F[K] extends Flag<infer T> ? T : never };

type PositionalValues<P> = {
  -readonly [K in keyof P]:
    | (P[K] extends { choices: readonly (infer T)[] } ? T : string)
    | (P[K] extends { optional: true } ? undefined : never);
};

/** What the handler of a verb gets: `Args<typeof show>`. */
export type Args<D> = FlagValues<typeof GLOBAL_FLAGS> &
  (D extends { flags: infer F } ? FlagValues<F> : unknown) &
  (D extends { positionals: infer P } ? PositionalValues<P> : unknown) &
  (D extends { target: "project" } ? { path: string } : unknown) &
  (D extends { target: "backlog" } ? { paths: BacklogPaths } : unknown);

/** Gives the exit code. The process ends as soon as the output is flushed. */
export type Handler<A> = (args: A, out: Output) => number | Promise<number>;

export interface Verb extends Declaration {
  load(): Promise<{ default: Handler<Record<string, unknown>> }>;
}

export function declareVerb<const D extends Declaration>(declaration: D): D {
  return declaration;
}

/** Joins a declaration to the module whose default export handles it, which is loaded on use. */
export function handledBy<D extends Declaration>(
  declaration: D,
  load: () => Promise<{ default: Handler<Args<D>> }>,
): Verb;
export function handledBy(declaration: Declaration, load: () => Promise<unknown>): unknown {
  return { ...declaration, load };
}

/** A verb's own flags, with `--backlog` if it takes that. */
export function flagsOf(verb: Declaration): Flags {
  return { ...verb.flags, ...(verb.target === "backlog" ? { backlog: BACKLOG_FLAG } : {}) };
}

export function allFlagsOf(verb: Declaration | undefined): Flags {
  return { ...GLOBAL_FLAGS, ...(verb && flagsOf(verb)) };
}

/** The flag that is typed as `spelling`, such as `--json` or `-q`. */
export function findFlag(verb: Declaration | undefined, spelling: string): Flag | undefined {
  const flags = Object.entries(allFlagsOf(verb));
  return flags.find(([key, flag]) => spellings(key, flag).includes(spelling))?.[1];
}

export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

/** The ways to type a flag, its full name first. */
export function spellings(key: string, { aliases = [] }: Flag): string[] {
  return [flagName(key), ...aliases].map((name) => (name.length > 1 ? `--${name}` : `-${name}`));
}

/** Such as `rauf backlog show [path] <id>`. */
export function synopsis(verb: Declaration): string {
  const positionals = Object.entries(verb.positionals ?? {}).map(([name, { optional }]) =>
    optional ? `[${name}]` : `<${name}>`,
  );
  return ["rauf", verb.name, ...(verb.target ? ["[path]"] : []), ...positionals].join(" ");
}

/** The words that can follow `group`, which is "" for the first word. */
export function nextWords(verbs: Declaration[], group: string): string[] {
  const prefix = group && `${group} `;
  const members = verbs.filter(({ name, hidden }) => !hidden && name.startsWith(prefix));
  return [...new Set(members.map(({ name }) => name.slice(prefix.length).replace(/ .*/, "")))];
}

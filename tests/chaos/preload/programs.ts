import childProcess, { ChildProcess } from "node:child_process";
import { intercept } from "./intercept.ts";

export interface Program {
  /** With its arguments. For git it leaves out the options before the subcommand. */
  command: string;
  isGit: boolean;
}

interface Watcher {
  /** May return other arguments for `spawn`. */
  before?(program: Program, args: unknown[]): unknown[] | void;
  after?(program: Program, child: ChildProcess): void;
}

/** The runner's children whose output has not ended. Each leads a group. */
export const running = new Map<ChildProcess, Program>();

const watchers: Watcher[] = [];

export function watchPrograms(watcher: Watcher): void {
  watchers.push(watcher);
}

export const isAgent = ({ command }: Program) => command.includes("/bin/agent.sh");
export const isVerify = ({ command }: Program) => command.includes("verify.sh");

intercept(childProcess, "spawn", (given, proceed) => {
  const line = given.slice(0, 2).flat().join(" ");
  const command = line.replace(/^git( -[cC] \S+| --\S+)*/, "git");
  const program = { command, isGit: given[0] === "git" };
  const child = proceed(watchers.reduce((args, it) => it.before?.(program, args) ?? args, given));
  if (!(child instanceof ChildProcess)) return child;
  running.set(child, program);
  child.on("close", () => running.delete(child));
  for (const watcher of watchers) watcher.after?.(program, child);
  return child;
});

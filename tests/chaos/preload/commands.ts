import childProcess, { ChildProcess } from "node:child_process";
import { intercept } from "./intercept.ts";

/** The processes that the runner has started itself. Each leads a group. */
export const children: ChildProcess[] = [];

const GIT_SCRIPT = /(?<= )git .*/;
const watchers: ((command: string) => string | void)[] = [];

/** Sees each program as it is started. For git, `watch` may return a command to run instead. */
export function watchCommands(watch: (typeof watchers)[number]): void {
  watchers.push(watch);
}

intercept(childProcess, "spawn", (args, proceed) => {
  const child = proceed(args);
  if (!(child instanceof ChildProcess)) return child;
  children.push(child);
  if (child.spawnargs.length > 1 || child.spawnfile !== "/bin/sh" || !child.stdin) {
    for (const watch of watchers) watch(child.spawnargs.join(" "));
    return child;
  }
  // This shell starts git for the runner.
  intercept(child.stdin, "write", ([script, ...rest], write) => {
    const watched = String(script).replace(GIT_SCRIPT, (command) =>
      watchers.reduce((current, watch) => watch(current) ?? current, command),
    );
    return write([watched, ...rest]);
  });
  return child;
});

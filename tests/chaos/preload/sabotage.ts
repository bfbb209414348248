import fs from "node:fs";
import { watchCommands } from "./commands.ts";
import { intercept } from "./intercept.ts";

/** Ways to break recovery on purpose, each with the check that has to notice. */
export const SABOTAGES = {
  "spare-orphans": { caughtBy: "processes", apply: () => hide("/processes.json") },
  "drop-parked-work": { caughtBy: "edits", apply: () => skipGit(/update-ref refs\/rauf\//) },
  "forget-landings": { caughtBy: "commits", apply: forgetLandings },
  "keep-torn-lines": {
    caughtBy: "events",
    apply: () => intercept(fs, "ftruncateSync", () => undefined),
  },
};

export type Sabotage = keyof typeof SABOTAGES;

function hide(suffix: string): void {
  intercept(fs, "readFileSync", ([file, ...rest], proceed) =>
    proceed([typeof file === "string" && file.endsWith(suffix) ? `${file}.gone` : file, ...rest]),
  );
}

/** These calls of git succeed, print nothing and do nothing. */
function skipGit(command: RegExp): void {
  watchCommands((line) => (command.test(line) ? "true" : undefined));
}

/** With no history to read, recovery cannot see that an item has landed. */
function forgetLandings(): void {
  skipGit(/^git log /);
}

import fs from "node:fs";
import { sendSignal } from "../../../services/process/end-tree.ts";
import type { Blow } from "../blow.ts";
import { children, watchCommands } from "./commands.ts";
import { intercept } from "./intercept.ts";

/** The campaign reads a line here for each transition, and one when the blow falls. */
const REPORTS = 3;
const NEED_SPACE = [
  "writeFileSync",
  "writevSync",
  "appendFileSync",
  "symlinkSync",
  "linkSync",
  "cpSync",
];
const WRITES = [...NEED_SPACE, "renameSync", "unlinkSync", "rmSync", "ftruncateSync"];

const report = (line: string) => fs.writeSync(REPORTS, `${line}\n`);

/** Counts what the runner does, and deals the blow when its turn comes. */
export function strike(blow: Blow | undefined): void {
  let seen = 0;
  const isDue = (kinds: Blow["at"][]) => blow && kinds.includes(blow.at) && ++seen === blow.count;
  const die = (where: string) => kill(where, blow?.together ?? false);
  let diskIsFull = false;
  let writing = false;

  function write(name: string, args: unknown[], proceed: (args: unknown[]) => unknown) {
    const kinds = kindsOf(name, args);
    if (kinds.includes("transition")) report("transition");
    const how = isDue(kinds) ? blow?.how : undefined;
    const where = `${name} ${fileOf(name, args)}`;
    if (how === "fails" || how === "fills") diskIsFull = true;
    if (how === "tears" || (diskIsFull && NEED_SPACE.includes(name))) {
      const [file, content] = args;
      const isText = name.endsWith("FileSync") && typeof content === "string";
      if (isText) proceed([file, content.slice(0, content.length * 0.6)]);
      if (how === "tears") die(where);
      report(`fell at ${where}`);
      diskIsFull = blow?.how === "fills";
      throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    }
    if (how === "before") die(where);
    try {
      return proceed(args);
    } finally {
      if (how === "after") die(where);
    }
  }

  for (const name of WRITES) {
    intercept(fs, name, (args, proceed) => {
      // These functions call each other.
      if (writing) return proceed(args);
      writing = true;
      try {
        return write(name, args, proceed);
      } finally {
        writing = false;
      }
    });
  }

  watchCommands((where) => {
    if (!isDue(["spawn"])) return;
    if (blow?.how === "stops") {
      report(`stopped at ${where}`);
      process.kill(process.pid, "SIGTERM");
    }
    setTimeout(() => die(where), blow?.delayMs);
  });

  if (blow?.at === "millisecond") setTimeout(() => die("its time"), blow.count).unref();
}

function kill(where: string, together: boolean): void {
  // The campaign ends the rest, but would come too late to catch git in the middle of its work.
  for (const { pid, exitCode, signalCode } of together ? children : []) {
    if (pid !== undefined && exitCode === null && signalCode === null) sendSignal(-pid, "SIGKILL");
  }
  report(`fell at ${where}`);
  process.kill(process.pid, "SIGKILL");
}

function kindsOf(name: string, args: unknown[]): Blow["at"][] {
  const file = fileOf(name, args);
  if (name === "renameSync" && file.endsWith("/state.json")) return ["write", "transition"];
  if (name === "appendFileSync" && file.endsWith("/events.ndjson")) return ["write", "append"];
  // The launcher's code cache is shared by all trials, and is not the run's.
  return file.includes("/dist/cache/") ? [] : ["write"];
}

function fileOf(name: string, args: unknown[]): string {
  const file = args[/^(rename|symlink|link|cp)Sync/.test(name) ? 1 : 0];
  return typeof file === "number" ? fs.readlinkSync(`/proc/self/fd/${file}`) : String(file);
}

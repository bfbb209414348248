import { writeFileSync } from "node:fs";
import path from "node:path";
import { sendSignal } from "../../../services/process/end-tree.ts";
import type { Blow, Counted } from "../blow.ts";
import { isLanding, noteState, passStep, passTransition } from "./points.ts";
import { isAgent, running, watchPrograms } from "./programs.ts";
import { report } from "./report.ts";
import { unwatched, type Write, watchWrites } from "./writes.ts";

/** A runner that neither writes nor starts anything for so long waits for what will never come. */
const IDLE_MS = 120_000;

/** Follows what the runner does, and deals the blow when its turn comes. */
export function strike(blow: Blow | undefined): void {
  const counted = blow?.at === "point" ? undefined : blow;
  const die = (where: string) => kill(where, blow?.together ?? false);
  const idle = setTimeout(() => (report("idle"), die("rest")), IDLE_MS).unref();
  let seen = 0;
  let diskIsFull = false;

  function dueAt(...kinds: Counted["at"][]): Counted | undefined {
    idle.refresh();
    return counted && kinds.includes(counted.at) && ++seen === counted.count ? counted : undefined;
  }

  function pass(point: string): void {
    report("point", point);
    if (blow?.at === "point" && blow.points.includes(point)) die(point);
  }

  if (counted?.at === "agent") holdAgent(counted.count, () => die("an agent's work"));
  if (counted?.at === "millisecond") setTimeout(() => die("its time"), counted.count).unref();

  watchWrites((write) => {
    const { name, file, text, needsSpace } = write;
    if (name === "writeFile" && file.includes("/.rauf/state.json.")) noteState(text);
    const kinds = kindsOf(write);
    const how = dueAt(...kinds, ...inLanding())?.how;
    const where = `${name} ${file}`;
    const transition = kinds.includes("transition") ? passTransition() : undefined;
    pass(`before ${transition ?? passStep(`${name} ${path.basename(file)}`)}`);
    if (how === "fails" || how === "fills") diskIsFull = true;
    if (how === "tears" || (diskIsFull && needsSpace)) {
      write.tear();
      if (how === "tears") die(where);
      report("fell", where);
      diskIsFull = blow?.how === "fills";
      throw Object.assign(new Error("ENOSPC: no space left on device"), {
        code: "ENOSPC",
        syscall: name,
      });
    }
    if (how === "before") die(where);
    try {
      return write.perform();
    } finally {
      if (how === "after") die(where);
      if (transition) pass(`after ${transition}`);
    }
  });

  let step = "";
  watchPrograms({
    before({ command, isGit }) {
      step = isGit ? passStep(command.split(" ", 2).join(" ")) : "";
      if (step) pass(`before ${step}`);
    },
    after({ command }) {
      if (step) pass(`during ${step}`);
      const due = dueAt("spawn", ...inLanding());
      if (due?.how === "stops") {
        report("stopped");
        process.kill(process.pid, "SIGTERM");
      }
      if (due) setTimeout(() => die(command.slice(0, 200)), due.delayMs);
    },
  });
}

/** Has the `count`th agent, or one that works beside it, stay at its work and say so. */
function holdAgent(count: number, held: () => void): void {
  let started = 0;
  watchPrograms({
    before(program) {
      if (isAgent(program) && ++started === count)
        unwatched(() => writeFileSync(`${process.env.LEDGERS}/hold`, ""));
    },
    after(program, child) {
      if (isAgent(program))
        child.stdout?.on("data", (text) => String(text).includes("Still at work") && held());
    },
  });
}

function kill(where: string, together: boolean): void {
  // The campaign ends the rest, but would come too late to catch git in the middle of its work.
  for (const { pid, exitCode, signalCode } of together ? running.keys() : []) {
    if (pid !== undefined && exitCode === null && signalCode === null) sendSignal(-pid, "SIGKILL");
  }
  report("fell", where);
  process.kill(process.pid, "SIGKILL");
}

function inLanding(): Counted["at"][] {
  return isLanding() ? ["landing"] : [];
}

function kindsOf({ name, file }: Write): Counted["at"][] {
  if (name === "rename" && file.endsWith("/.rauf/state.json")) return ["write", "transition"];
  if (name === "appendFile" && file.endsWith("/events.ndjson")) return ["write", "append"];
  return ["write"];
}

import { execFileSync } from "node:child_process";
import { isVerify, running, watchPrograms } from "./programs.ts";
import { report } from "./report.ts";

/**
 * Has the user run `git gc --prune=now` once an item is being verified, and others may be queued.
 * It waits for a moment when the runner calls no git: no program can keep an object from such a gc
 * between writing it and giving it a ref.
 */
export function collectGarbageInVerify(): void {
  let timer: NodeJS.Timeout | undefined;
  let quietTurns = 0;

  function look(): void {
    quietTurns = [...running.values()].some(({ isGit }) => isGit) ? 0 : quietTurns + 1;
    if (quietTurns < 3) return;
    clearInterval(timer);
    execFileSync("git", ["gc", "--quiet", "--prune=now"], { stdio: "ignore" });
    report("gc");
  }

  watchPrograms({
    after(program) {
      if (program.isGit) quietTurns = 0;
      if (isVerify(program)) timer ??= setInterval(look, 1).unref();
    },
  });
}

import path from "node:path";
import { WITHOUT_GIT_LOCATION } from "../../git/git.ts";
import { LOCK_FILES } from "../../workspace/environment/setup-command.ts";
import { runShell } from "../../process/run-shell.ts";
import { readText, remove, writeAtomic } from "../../system/files.ts";
import type { Slot } from "./slot.ts";
import { gitDirOf } from "./worktree.ts";

/** The variables by which a tool could find the checkout's code instead of the worktree's. */
const SEARCH_PATHS = ["PATH", "NODE_PATH", "PYTHONPATH", "VIRTUAL_ENV"];

/** Runs a command of the project in a slot. In a worktree, paths into the checkout lead there instead. */
export async function runInSlot(slot: Slot, itemId: string, command: string, signal: AbortSignal) {
  const { top, paths, run } = slot.repository;
  const checkout = new RegExp(`(?<![\\w./-])${top.replace(/\W/g, "\\$&")}(?![\\w.-])`, "g");
  const relocate = (text: string) => text.replace(checkout, () => slot.directory);
  const searchPaths = SEARCH_PATHS.flatMap((name) => {
    const value = process.env[name];
    return value === undefined ? [] : [[name, relocate(value)] as const];
  });
  const result = await runShell(relocate(command), {
    cwd: slot.locate(paths.projectPath),
    env: {
      ...WITHOUT_GIT_LOCATION,
      ...Object.fromEntries(searchPaths),
      ...slot.environment(itemId),
    },
    timeoutMs: run.options.verifyTimeoutMinutes * 60_000,
    signal,
  });
  return { ...result, outputTail: run.redact(result.outputTail) };
}

/** Runs the set-up command in a worktree, unless it has passed there with these lock files. */
export async function setUp(slot: Slot, itemId: string, signal: AbortSignal) {
  const { setupCommand } = slot.repository.run.options;
  const gitDir = slot.inPlace || setupCommand === "" ? undefined : gitDirOf(slot);
  if (gitDir === undefined) return undefined;
  const stampFile = path.join(gitDir, "rauf-setup");
  const lockFiles = LOCK_FILES.map((name) => `:(glob)**/${name}`);
  const stamp = `${setupCommand}\n${await slot.git(["ls-files", "--stage", "--", ...lockFiles])}`;
  if (readText(stampFile) === stamp) return undefined;
  remove(stampFile);
  const result = await runInSlot(slot, itemId, setupCommand, signal);
  signal.throwIfAborted();
  if (result.passed) writeAtomic(stampFile, stamp);
  return result;
}

import type { Marker } from "../../schemas/marker.ts";
import { describeFailure } from "../../machines/item/failure.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { oneLine, shellWord } from "../../schemas/text.ts";
import { adviceOnRedBase } from "../attempt/red-base.ts";
import { siteOf, usersSecrets } from "../attempt/site.ts";
import { verifyCommit } from "../attempt/verify-commit.ts";
import { statusOf } from "../git/status.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { runShell } from "../process/run-shell.ts";
import { NO_VERIFY_COMMAND } from "../run/options.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { acquireRunLock } from "../store/run-lock.ts";
import { verifyWorkspace } from "../workspace/pool.ts";
import { type Diagnosis, ok, problem, warning } from "./check.ts";

const FIX = "correct profile.verify in .rauf.json";

/** Whether the verify command could run, and if `run` is set, whether it passes. */
export async function checkVerifyCommand(
  paths: BacklogPaths,
  marker: Marker,
  options: RunOptions,
  run: boolean,
): Promise<Diagnosis> {
  const { verifyCommand: command, verifyTimeoutMinutes: timeoutMinutes } = options;
  if (command === "") return warning(NO_VERIFY_COMMAND);
  const timeoutMs = timeoutMinutes * 60_000;
  const shell = (script: string) => runShell(script, { cwd: paths.projectPath, timeoutMs });
  const shown = oneLine(command);
  // After `set -n` the shell reads commands without running them.
  const syntax = await shell(`set -n\n${command}`);
  if (!syntax.passed)
    return problem(`The shell cannot read ${shown} (${oneLine(syntax.outputTail)}): ${FIX}.`);
  const program = /^[\w./-]+(?=\s|$)/.exec(command)?.[0];
  if (program && !(await shell(`command -v -- ${shellWord(program)}`)).passed) {
    return problem(`${shown} starts with ${program}, which was not found. Install it, or ${FIX}.`);
  }
  if (!run)
    return ok(`${shown} (not run; to try it: ${commandFor(paths, "doctor", "--run-verify")})`);
  const lock = acquireRunLock(paths);
  return runInWorkspace(paths, marker, options).finally(lock.release);
}

/** In the workspace that a run would use, which is then ready for it. */
async function runInWorkspace(
  paths: BacklogPaths,
  marker: Marker,
  options: RunOptions,
): Promise<Diagnosis> {
  const { verifyCommand: command, parallel } = options;
  const site = siteOf(paths, marker, options, {
    secrets: await usersSecrets(requireCheckout(paths)),
  });
  const { head: commit, branch } = await statusOf(site.checkout.top);
  if (commit === undefined)
    return warning("Verify runs on a commit, and there is none yet. Commit the project first.");
  const workspace = verifyWorkspace(site, 0, parallel);
  const began = Date.now();
  const result = await verifyCommit(site, workspace, {
    itemId: "doctor",
    branch,
    commit,
    onto: commit,
    command,
    baseline: true,
  });
  if (result.kind !== "failed")
    return ok(
      `${oneLine(command)} passed in a workspace, in ${((Date.now() - began) / 1000).toFixed(1)} s.`,
    );
  return problem(
    [
      describeFailure(result.failure),
      ...(await adviceOnRedBase(workspace)),
      `Make it pass, or ${FIX}.`,
    ].join("\n"),
  );
}

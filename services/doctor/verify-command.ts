import type { Marker } from "../../schemas/marker.ts";
import { oneLine, shellWord, tailOf } from "../../schemas/text.ts";
import { redactor } from "../system/secrets.ts";
import { runShell } from "../process/run-shell.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { NO_VERIFY_COMMAND, verifySettings } from "../run/options.ts";
import { type Finding, ok, problem, warning } from "./check.ts";

const FIX = "correct profile.verify in .rauf.json";

/** Whether the verify command could run, and if `run` is set, whether it passes. */
export async function checkVerifyCommand(
  paths: BacklogPaths,
  marker: Marker,
  run: boolean,
): Promise<Finding> {
  const { command, timeoutMinutes } = verifySettings(marker);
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
  const { passed, ending, outputTail, durationMs } = await shell(command);
  if (passed) return ok(`${shown} passed in ${(durationMs / 1000).toFixed(1)} s.`);
  const output = tailOf(redactor()(outputTail), 1000);
  return problem(`${shown} ${ending}. Make it pass, or ${FIX}.\n${output}`.trim());
}

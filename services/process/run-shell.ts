import { existsSync } from "node:fs";
import { plain } from "../../schemas/text.ts";
import { OutputTail } from "./output-tail.ts";
import { type ProcessRequest, runProcess, type StartProcess } from "./run-process.ts";

const TAIL_BYTES = 3000;
/** People write their commands for the shell that they type in. */
const SHELL = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";

export interface ShellResult {
  passed: boolean;
  /** How it ended, to follow the command's name in a sentence. */
  ending: string;
  outputTail: string;
  durationMs: number;
}

/** Runs one of the user's commands with no input. */
export async function runShell(
  command: string,
  request: Pick<ProcessRequest, "cwd" | "env" | "timeoutMs" | "signal"> & {
    onOutput?: (chunk: Buffer) => void;
  },
  start: StartProcess = runProcess,
): Promise<ShellResult> {
  const tail = new OutputTail(TAIL_BYTES);
  const onOutput = (chunk: Buffer) => {
    tail.push(chunk);
    request.onOutput?.(chunk);
  };
  const { exitCode, timedOut, durationMs, startError } = await start({
    ...request,
    binary: SHELL,
    args: ["-c", command],
    onStdout: onOutput,
    onStderr: onOutput,
  });
  return {
    passed: exitCode === 0 && !timedOut,
    ending: timedOut
      ? `timed out after ${Math.round(request.timeoutMs / 1000)} s`
      : `exited with code ${exitCode}`,
    outputTail: plain(startError ?? tail.text()).trim(),
    durationMs,
  };
}

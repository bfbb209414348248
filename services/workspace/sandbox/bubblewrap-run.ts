import { existsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../../schemas/error.ts";
import { oneLine } from "../../../schemas/text.ts";
import { type ProcessEnding, type ProcessRequest, runProcess } from "../../process/run-process.ts";
import { isInside, readText } from "../../system/files.ts";
import { locate, type Workspace } from "../workspace.ts";
import { ISOLATION } from "./bubblewrap.ts";
import { mountArguments, ownFile } from "./mounts.ts";
import type { Network } from "./network.ts";
import type { Rule } from "./rules.ts";
import { REPORT, supervisor } from "./supervisor.ts";

/** dash would drop variables with names such as `npm_config_@scope:registry`. */
const SHELL = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";
const CHECKOUT = "/run/rauf/checkout";

export async function runInBubblewrap(
  workspace: Workspace,
  request: ProcessRequest,
  { program, rules, network }: { program: string; rules: Rule[]; network: Network },
): Promise<ProcessEnding> {
  const env = { ...request.env, ...network.env };
  const report = ownFile(workspace, "report", "");
  const { mounts, command } = withCheckoutFiles(workspace, [request.binary, ...request.args]);
  let firstError = "";
  const ending = await runProcess({
    ...request,
    env,
    binary: program,
    isWrapper: true,
    args: [
      ...ISOLATION,
      ...mountArguments(workspace, rules, { ...process.env, ...env }),
      ...[...mounts, ...network.args, "--bind", report, REPORT, "--chdir", request.cwd],
      ...[SHELL, "-c", supervisor(network.preparation), "sandbox", ...command],
    ],
    onStderr(chunk) {
      firstError ||= chunk.toString();
      request.onStderr?.(chunk);
    },
  });
  // Without an exit code of its own, it was stopped.
  if (ending.exitCode === -1 || ending.timedOut || request.signal?.aborted) return ending;
  const left = readText(report);
  if (left) return { ...ending, leftRunning: Number(left) || 0 };
  throw new RaufError(
    "SETUP_FAILED",
    `The sandbox could not start: ${oneLine(firstError, 300)}. Check options.sandboxAllow in .rauf.json, or pass --sandbox off.`,
  );
}

/**
 * The checkout's path leads to the workspace, which lacks an agent's program that git does not
 * track. A command that names such a file reads it from the checkout, under another path.
 */
function withCheckoutFiles(workspace: Workspace, words: string[]) {
  const { top, gitDir } = workspace.checkout;
  const isMissing = (word: string) =>
    isInside(top, word) && existsSync(word) && !existsSync(locate(workspace, word));
  const moved = (file: string) => path.join(CHECKOUT, path.relative(top, file));
  const mounts = [
    ...["--ro-bind", top, CHECKOUT],
    ...(isInside(top, gitDir) ? ["--tmpfs", moved(gitDir)] : []),
  ];
  return {
    mounts: words.some(isMissing) ? mounts : [],
    command: words.map((word) => (isMissing(word) ? moved(word) : word)),
  };
}

import { cpSync } from "node:fs";
import path from "node:path";
import { shellWord } from "../../schemas/text.ts";
import { isInside, readText, writeInPlace } from "../system/files.ts";
import { cloneOf } from "../workspace/clone.ts";
import { type CommandRequest, runCommandIn } from "../workspace/run-in.ts";
import { locate, type Workspace } from "../workspace/workspace.ts";

export type HooksResult =
  | { passed: true; message: string }
  | { passed: false; refusesMessage: boolean; timedOut: boolean; output: string };

/** Commits what is staged in the workspace's clone, so that the user's hooks have their say there. */
export async function runHooks(
  workspace: Workspace,
  hooks: string,
  message: string,
  request: CommandRequest,
): Promise<HooksResult> {
  const clone = cloneOf(workspace);
  const messageFile = path.join(clone, "RAUF_MESSAGE");
  writeInPlace(messageFile, message, { sync: false });
  const command = [
    ...[
      "git",
      "-c",
      `core.hooksPath=${placeHooks(workspace, hooks)}`,
      "-c",
      "commit.gpgSign=false",
      "-c",
      "maintenance.auto=false",
    ],
    ...["commit", "--quiet", "--allow-empty", "--cleanup=whitespace", `--file=${messageFile}`],
  ];
  const { passed, ending, outputTail } = await runCommandIn(
    workspace,
    command.map(shellWord).join(" "),
    request,
  );
  request.signal?.throwIfAborted();
  // git writes this file once the hook that checks the files has passed.
  const draft = readText(path.join(clone, "COMMIT_EDITMSG"));
  if (passed) return { passed, message: draft ?? message };
  const timedOut = ending.startsWith("timed out");
  return { passed, timedOut, refusesMessage: draft !== undefined && !timedOut, output: outputTail };
}

/** A hook finds the project's files from its own place, so it has to run from the same place here. */
export function placeHooks(workspace: Workspace, hooks: string): string {
  const { top, commonDir } = workspace.checkout;
  if (!isInside(commonDir, hooks)) return isInside(top, hooks) ? locate(workspace, hooks) : hooks;
  const copy = path.join(cloneOf(workspace), "hooks");
  cpSync(hooks, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}

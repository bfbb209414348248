import type { SandboxNeeds } from "../../providers/provider.ts";
import { WITHOUT_GIT_LOCATION } from "../git/git.ts";
import type { StartProcess } from "../process/run-process.ts";
import { runShell, type ShellResult } from "../process/run-shell.ts";
import { redactor } from "../system/secrets.ts";
import { redirectPaths, redirectedVariables } from "./environment/redirect.ts";
import { runSandboxed } from "./sandbox/run-sandboxed.ts";
import { locate, type Workspace } from "./workspace.ts";

/** The one way to run anything in a workspace: an agent, set-up, verify or a hook. */
export function starterFor(
  workspace: Workspace,
  itemId: string,
  needs?: SandboxNeeds,
): StartProcess {
  const env = variablesFor(workspace, itemId);
  return (request) =>
    runSandboxed(workspace, { ...request, env: { ...env, ...request.env } }, needs);
}

/** What a program in a workspace has on top of rauf's own environment. */
export function variablesFor(workspace: Workspace, itemId: string) {
  return {
    ...WITHOUT_GIT_LOCATION,
    ...redirectedVariables(workspace),
    RAUF_ITEM_ID: itemId,
    RAUF_SLOT: String(workspace.slot),
  };
}

export interface CommandRequest {
  itemId: string;
  signal?: AbortSignal;
  onOutput?: (chunk: Buffer) => void;
}

/** Runs a shell command of the project in the workspace's copy of the project's folder. */
export async function runCommandIn(
  workspace: Workspace,
  command: string,
  { itemId, ...request }: CommandRequest,
): Promise<ShellResult> {
  const { timeoutMs, secrets } = workspace.settings;
  const result = await runShell(
    redirectPaths(workspace, command),
    { ...request, cwd: locate(workspace, workspace.projectPath), timeoutMs },
    starterFor(workspace, itemId),
  );
  return { ...result, outputTail: redactor(secrets)(result.outputTail) };
}

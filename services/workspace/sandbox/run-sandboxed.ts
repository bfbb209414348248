import type { SandboxNeeds } from "../../../providers/provider.ts";
import { type ProcessEnding, type ProcessRequest, runProcess } from "../../process/run-process.ts";
import type { Workspace } from "../workspace.ts";
import { ISOLATION, tryBubblewrap } from "./bubblewrap.ts";
import { withoutCredentials } from "./credentials.ts";
import { mountArguments } from "./mounts.ts";
import { rulesFor } from "./rules.ts";
import { sandboxStatus } from "./status.ts";

/** Runs a process as `runProcess` does, in the sandbox if there is one. */
export async function runSandboxed(
  workspace: Workspace,
  request: ProcessRequest,
  needs?: SandboxNeeds,
): Promise<ProcessEnding> {
  const { settings } = workspace;
  if (!(await sandboxStatus(settings)).active) return runProcess(request);
  const trial = await tryBubblewrap();
  if (!("program" in trial)) return runProcess(request);
  const allowed = [...(settings.sandboxAllow.env ?? []), ...(needs?.variables ?? [])];
  const fullEnv = { ...process.env, ...request.env };
  const mounts = mountArguments(workspace, rulesFor(workspace, fullEnv, needs), fullEnv);
  return runProcess({
    ...request,
    binary: trial.program,
    args: [...ISOLATION, ...mounts, "--chdir", request.cwd, "--", request.binary, ...request.args],
    env: { ...withoutCredentials(allowed), ...request.env },
  });
}

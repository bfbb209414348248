import type { SandboxNeeds } from "../../../providers/provider.ts";
import { type ProcessEnding, type ProcessRequest, runProcess } from "../../process/run-process.ts";
import type { Workspace } from "../workspace.ts";
import { runInBubblewrap } from "./bubblewrap-run.ts";
import { chooseSandbox } from "./choose.ts";
import { withoutTokens, withoutCredentials } from "./hidden-variables.ts";
import { frozenPaths } from "./frozen.ts";
import { allowedHosts } from "./hosts.ts";
import { keepingLinks } from "./keep-links.ts";
import { HOST_NETWORK, ownNetwork } from "./network.ts";
import { sandboxVariables } from "./sandbox-variables.ts";
import { proxyFor } from "./proxy.ts";
import { rulesFor } from "./rules.ts";
import { inRuntime } from "./seatbelt.ts";

/** Runs a process as `runProcess` does, in the sandbox if there is one. */
export async function runSandboxed(
  workspace: Workspace,
  given: ProcessRequest,
  needs?: SandboxNeeds,
): Promise<ProcessEnding> {
  const { sandbox: mode, sandboxAllow } = workspace.settings;
  const sandbox = await chooseSandbox(mode);
  if (mode === "off") return runProcess(given);
  const allowed = [...(sandboxAllow.env ?? []), ...(needs?.variables ?? [])];
  if (sandbox.kind === "none") {
    return runProcess({ ...given, env: { ...withoutTokens(allowed), ...given.env } });
  }

  const added = { ...given.env, ...sandboxVariables(workspace, { ...process.env, ...given.env }) };
  const request = { ...given, env: { ...withoutCredentials(allowed), ...added } };
  // The hidden variables are still here, since they say which files to hide.
  const env = { ...process.env, ...added };
  const frozen = frozenPaths(env, needs);
  const rules = rulesFor(workspace, env, { ...needs, frozen });
  const hosts = allowedHosts(workspace, needs);
  return keepingLinks(frozen, async () => {
    if (sandbox.kind === "seatbelt") {
      return runProcess(inRuntime(workspace, request, { ...sandbox, rules, hosts }));
    }
    const { program, runtime } = sandbox;
    const network = runtime ? ownNetwork(await proxyFor(runtime, hosts), hosts) : HOST_NETWORK;
    return runInBubblewrap(workspace, request, { program, rules, network });
  });
}

import { tmpdir } from "node:os";
import path from "node:path";
import type { ProcessRequest } from "../../process/run-process.ts";
import { isInside } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { ownFile } from "./mounts.ts";
import type { Rule } from "./rules.ts";
import type { Runtime } from "./choose.ts";

/**
 * The request as the runtime's own command runs it, which is how macOS gets a sandbox. It can only
 * allow and deny paths: none is shown in place of another.
 */
export function inRuntime(
  workspace: Workspace,
  request: ProcessRequest,
  { runtime, rules, hosts }: { runtime: Runtime; rules: Rule[]; hosts: string[] },
): ProcessRequest {
  const pathsWith = (...kinds: Rule["access"][]) =>
    rules.filter(({ access }) => kinds.includes(access)).map((rule) => rule.path);
  const [writable, hidden] = [pathsWith("write"), pathsWith("none")];
  const settings = {
    network: {
      allowedDomains: hosts,
      deniedDomains: [],
      allowLocalBinding: true,
      allowUnixSockets: [workspace.directory, ...(workspace.settings.sandboxAllow.sockets ?? [])],
    },
    filesystem: {
      denyRead: hidden,
      allowRead: pathsWith("read", "write").filter((file) =>
        hidden.some((folder) => isInside(folder, file)),
      ),
      allowWrite: writable,
      // A denial wins over everything below it.
      denyWrite: pathsWith("read", "none").filter(
        (folder) => !writable.some((file) => isInside(folder, file)),
      ),
      allowGitConfig: true,
    },
  };
  const file = ownFile(workspace, "runtime.json", JSON.stringify(settings));
  const command = path.join(path.dirname(runtime.entry), "cli.js");
  return {
    ...request,
    binary: runtime.node,
    args: [command, "--settings", file, "--", request.binary, ...request.args],
    env: { ...request.env, CLAUDE_CODE_TMPDIR: tmpdir() },
  };
}

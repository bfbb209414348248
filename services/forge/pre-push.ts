import { statSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { plain, shellWord } from "../../schemas/text.ts";
import { placeHooks } from "../attempt/run-hooks.ts";
import { hooksFolderOf, readSettings } from "../git/settings.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { ifPresent } from "../system/files.ts";
import { resetWorkspace } from "../workspace/reset.ts";
import { runCommandIn } from "../workspace/run-in.ts";
import { ownWorkspace } from "./own-workspace.ts";
import type { Visit } from "./visit.ts";

const EXECUTABLE = 0o111;

/**
 * The hook runs code that agents wrote and nobody has read yet. So it runs as verify does: in a
 * workspace, in the sandbox, and without the forge's token. `update` is the line that git would give it.
 */
export async function runPrePushHook({ paths, remote, branch }: Visit, update: string) {
  const checkout = requireCheckout(paths);
  const gitSettings = await readSettings(checkout);
  const hooks = hooksFolderOf(checkout, gitSettings);
  const mode = ifPresent(() => statSync(path.join(hooks, "pre-push")))?.mode ?? 0;
  if ((mode & EXECUTABLE) === 0) return;

  const { workspace } = await ownWorkspace(paths);
  const request = { itemId: "pr", signal: remote.signal };
  const { setupFailure } = await resetWorkspace(
    workspace,
    { head: { commit: branch.commit, branch: branch.name }, tree: branch.commit, gitSettings },
    { ...request, role: "verify", alsoNeeded: [hooks], keepOutputs: false },
  );
  const hook = [path.join(placeHooks(workspace, hooks), "pre-push"), remote.name, remote.name];
  const command = `cd ${shellWord(workspace.directory)} && printf %s ${shellWord(update)} | GIT_LFS_SKIP_PUSH=1 ${hook.map(shellWord).join(" ")}`;
  const result = setupFailure ?? (await runCommandIn(workspace, command, request));
  if ("passed" in result && result.passed) return;
  const what = setupFailure ? "Set-up for your pre-push hook" : "Your pre-push hook";
  throw new RaufError(
    "GIT_FAILED",
    `${what} ${result.ending}, so the push was not made.\n${plain(result.outputTail).trim()}\n` +
      "It ran in a workspace, which has no remote and no login. If it needs those, read the branch, push it with git, and run the command again.",
  );
}

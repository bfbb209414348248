import path from "node:path";
import type { Environment } from "../../../providers/provider.ts";
import { readText } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { expandPath, findProgram } from "./find-paths.ts";

/** Settings that some tools need where HOME is read-only, and no hard link can cross a mount. */
export function sandboxVariables(workspace: Workspace, env: Environment): Environment {
  const defaults = {
    CHROME_CONFIG_HOME: expandPath("$XDG_CACHE_HOME/chrome", env)[0],
    UV_LINK_MODE: "copy",
    pnpm_config_store_dir: findProgram("pnpm") && pnpmStore(workspace),
  };
  const unset = Object.entries(defaults).filter(([name]) => env[name] === undefined);
  return { ...Object.fromEntries(unset), ...withoutSigning(env) };
}

/** The keys are hidden, so each commit of an agent's or a test's would fail for a user who signs. */
function withoutSigning(env: Environment): Environment {
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const entries = ["commit.gpgSign", "tag.gpgSign"].flatMap((key, index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, "false"],
  ]);
  return { ...Object.fromEntries(entries), GIT_CONFIG_COUNT: String(first + 2) };
}

/** Unless it is told, pnpm starts a store in the workspace and refuses the copied `node_modules`. */
function pnpmStore({ checkout, projectPath }: Workspace): string | undefined {
  const record = [projectPath, checkout.top]
    .map((folder) => readText(path.join(folder, "node_modules/.modules.yaml")))
    .find(Boolean);
  const inUse = /storeDir"?: "?(\/.+)\/v\d+/.exec(record ?? "")?.[1];
  return inUse ?? expandPath("$PNPM_HOME/store", process.env)[0];
}

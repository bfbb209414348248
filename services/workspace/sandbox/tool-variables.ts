import path from "node:path";
import type { Environment } from "../../../providers/provider.ts";
import { readText } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { expandPath } from "./expand-path.ts";
import { findProgram } from "./find-program.ts";

/** Settings that some tools need where HOME is read-only, and no hard link can cross a mount. */
export function toolVariables(workspace: Workspace): Environment {
  const variables = {
    CHROME_CONFIG_HOME: expandPath("$XDG_CACHE_HOME/chrome", process.env)[0],
    UV_LINK_MODE: "copy",
    pnpm_config_store_dir: findProgram("pnpm") && pnpmStore(workspace),
  };
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [name, process.env[name] ?? value]),
  );
}

/** Unless it is told, pnpm starts a store in the workspace and refuses the copied `node_modules`. */
function pnpmStore({ checkout, projectPath }: Workspace): string | undefined {
  const record = [projectPath, checkout.top]
    .map((folder) => readText(path.join(folder, "node_modules/.modules.yaml")))
    .find(Boolean);
  const inUse = /storeDir"?: "?(\/.+)\/v\d+/.exec(record ?? "")?.[1];
  return inUse ?? expandPath("$PNPM_HOME/store", process.env)[0];
}

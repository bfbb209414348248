import path from "node:path";
import type { Environment } from "../../../providers/provider.ts";
import { readText } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { expandPath } from "./expand-path.ts";
import { findProgram } from "./find-program.ts";

/**
 * Names pnpm's store. No hard link crosses a mount, so pnpm would otherwise start a store inside
 * the workspace, and refuse the `node_modules` that came from the checkout.
 */
export function pnpmStore({ checkout, projectPath }: Workspace): Environment {
  if (!findProgram("pnpm")) return {};
  const record = [projectPath, checkout.top]
    .map((folder) => readText(path.join(folder, "node_modules/.modules.yaml")))
    .find(Boolean);
  const inUse = /storeDir"?: "?(\/.+)\/v\d+/.exec(record ?? "")?.[1];
  const [usual] = expandPath("$PNPM_HOME/store", process.env);
  return { pnpm_config_store_dir: process.env.pnpm_config_store_dir ?? inUse ?? usual };
}

import path from "node:path";
import { locate, type Workspace } from "../workspace.ts";
import { findPythonPath } from "./python-path.ts";
import { redirectPaths } from "./redirect.ts";

/** The variables that keep the project's tools from sharing files with the checkout. */
export async function toolVariables(workspace: Workspace, lockFiles: string[]) {
  const uses = (name: string) => lockFiles.some((file) => path.basename(file) === name);
  const variables: Record<string, string> = {};
  // By default these make hard links, through which an edit reaches the user's own packages.
  if (uses("uv.lock")) variables.UV_LINK_MODE = "copy";
  if (uses("pnpm-lock.yaml")) {
    variables.npm_config_package_import_method = "clone-or-copy";
    variables.pnpm_config_package_import_method = "clone-or-copy";
  }
  // In a shared folder, Cargo takes what another tree built later for this one's.
  if (uses("Cargo.toml") && process.env.CARGO_TARGET_DIR) {
    variables.CARGO_TARGET_DIR = locate(workspace, path.join(workspace.projectPath, "target"));
  }
  const pythonPath = await findPythonPath(workspace);
  if (pythonPath.length > 0) {
    const own = redirectPaths(workspace, process.env.PYTHONPATH ?? "");
    variables.PYTHONPATH = [own, ...pythonPath].filter(Boolean).join(path.delimiter);
  }
  return variables;
}

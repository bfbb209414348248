import { openSite } from "../morning/open-site.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { workspaceIn } from "../workspace/pool.ts";

/** Where `rauf pr` runs the project's code. No run uses this workspace. */
export async function ownWorkspace(paths: BacklogPaths) {
  const { site, options } = await openSite(paths);
  return { site, options, workspace: workspaceIn(site, `pr-${paths.key}`, 0) };
}

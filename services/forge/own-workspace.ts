import { siteOf, usersSecrets } from "../attempt/site.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { resolveOptions, savedFlags } from "../run/options.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";
import { workspaceIn } from "../workspace/pool.ts";

/** Where `rauf pr` runs the project's code, in the sandbox that the last run had. No run uses this workspace. */
export async function ownWorkspace(paths: BacklogPaths) {
  const marker = requireMarker(paths);
  const options = resolveOptions(marker, { sandbox: savedFlags(paths).sandbox }, []);
  const secrets = await usersSecrets(requireCheckout(paths));
  const site = siteOf(paths, marker, options, { secrets });
  return { site, options, workspace: workspaceIn(site, `pr-${paths.key}`, 0) };
}

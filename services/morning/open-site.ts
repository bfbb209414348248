import { siteOf, usersSecrets } from "../attempt/site.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { resolveOptions, savedFlags } from "../run/options.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";

/**
 * For a verb that runs the agents' code after a run, in the sandbox that the run had. The user's
 * secrets stay out of its output.
 */
export async function openSite(paths: BacklogPaths) {
  const marker = requireMarker(paths);
  const options = resolveOptions(marker, { sandbox: savedFlags(paths).sandbox }, []);
  const secrets = await usersSecrets(requireCheckout(paths));
  return { site: siteOf(paths, marker, options, { secrets }), options };
}

import type { RunFlags } from "../../schemas/run-options.ts";
import { siteOf, usersSecrets } from "../attempt/site.ts";
import { requireCheckout } from "../landing/readiness.ts";
import { resolveOptions } from "../run/options.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { requireMarker } from "../store/settings.ts";

/** For a verb that runs the project's code outside a run. The user's secrets stay out of its output. */
export async function openSite(paths: BacklogPaths, flags: RunFlags = {}) {
  const marker = requireMarker(paths);
  const options = resolveOptions(marker, flags, []);
  const secrets = await usersSecrets(requireCheckout(paths));
  return { site: siteOf(paths, marker, options, { secrets }), options };
}

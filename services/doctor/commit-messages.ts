import type { Marker } from "../../schemas/marker.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { settleTemplate } from "../attempt/message-style.ts";
import { siteOf } from "../attempt/site.ts";
import { chooseBranch, currentBranch } from "../landing/branch.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { type Diagnosis, ok } from "./check.ts";

/** Tries the project's hooks as a run would, on the branch that it would have. The caller holds the run lock. */
export async function checkCommitMessages(
  paths: BacklogPaths,
  marker: Marker,
  options: RunOptions,
): Promise<Diagnosis[]> {
  const site = siteOf(paths, marker, options);
  const current = (await currentBranch(site.checkout.top)) ?? "";
  const branch = await chooseBranch(paths, site.checkout, current, {});
  const template = await settleTemplate(site, options, branch);
  return template === undefined ? [] : [ok(`Commit messages follow "${template}".`)];
}

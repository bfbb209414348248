import { update } from "../../../services/install/install.ts";
import { withSetting } from "../../../services/install/profile.ts";
import { resolvePaths } from "../../../services/store/paths.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";
import { printReport, profileTable } from "./install-text.ts";

export default async function set(
  { path, key, value }: Args<typeof verbs.setProfile>,
  out: Output,
): Promise<number> {
  const report = await update(resolvePaths(path), (profile) => withSetting(profile, key, value));
  printReport(out, report, [profileTable(report.profile, out.colors)], report.profile);
  return 0;
}

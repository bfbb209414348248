import { oneLine } from "../../../schemas/text.ts";
import { uninstall } from "../../../services/install/uninstall.ts";
import { resolvePaths } from "../../../services/store/paths.ts";
import { requireMarker } from "../../../services/store/settings.ts";
import { confirm } from "../../frame/confirm.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";
import { actionTable, printReport } from "./install-text.ts";

export default async function uninstallProject(
  args: Args<typeof verbs.uninstall>,
  out: Output,
): Promise<number> {
  const paths = resolvePaths(args.path);
  const where = oneLine(paths.projectPath);
  requireMarker(paths);
  await confirm(
    `Remove rauf's instructions and .rauf.json, with its options, from ${where}?`,
    args,
  );
  const report = await uninstall(paths);
  printReport(out, report, [
    `Removed rauf from ${where}.`,
    actionTable(report.actions, out.colors),
    "The backlog, its archive, the progress notes and the logs stay in .rauf/, and parked work stays under refs/rauf/.",
  ]);
  return 0;
}

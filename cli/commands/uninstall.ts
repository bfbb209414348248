import { oneLine } from "../../schemas/text.ts";
import { resolvePaths } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { confirm } from "../terminal/confirm.ts";
import { actionTable, printReport } from "./install-text.ts";

export const uninstallCommand = defineCommand({
  name: "uninstall",
  describe: "Take rauf out of a project, but keep its backlog, notes and parked work",
  target: "project",
  flags: { yes: flag.yes },
  async handler(args, out) {
    const { uninstall } = await import("../../services/install/uninstall.ts");
    const { requireMarker } = await import("../../services/store/settings.ts");
    const { parkLeftOvers } = await import("../../services/run/reset-run.ts");
    const paths = resolvePaths(args.path);
    const where = oneLine(paths.projectPath);
    requireMarker(paths);
    await confirm(
      `Remove rauf's instructions, its workspaces and .rauf.json, with its options, from ${where}?`,
      args,
    );
    await parkLeftOvers(paths);
    const report = await uninstall(paths);
    printReport(out, report, [
      `Removed rauf from ${where}.`,
      actionTable(report.actions, out.colors),
      "The backlog, its archive, the progress notes and the logs stay in .rauf/, and parked work stays under refs/rauf/.",
    ]);
  },
});

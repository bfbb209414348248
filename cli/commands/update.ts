import { commandFor, resolvePaths } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { actionTable, changedFiles, printReport } from "./install-text.ts";
import { INSTALL_FLAGS } from "./install-flags.ts";

export const updateCommand = defineCommand({
  name: "update",
  describe: "Bring rauf's own text in a project up to date",
  target: "project",
  flags: {
    check: flag.toggle("Change nothing, and exit with 1 if something is out of date"),
    yes: INSTALL_FLAGS.yes,
  },
  async handler({ path, check }, out) {
    const { previewUpdate, update } = await import("../../services/install/install.ts");
    const paths = resolvePaths(path);
    const report = check ? previewUpdate(paths) : await update(paths);
    const stale = changedFiles(report.actions).length > 0;
    const heading = check
      ? `Out of date. ${commandFor(paths, "update")} would do this:`
      : "Brought up to date:";
    const paragraphs = [stale ? heading : "Up to date.", actionTable(report.actions, out.colors)];
    printReport(out, report, paragraphs, check ? { ...report, stale } : report);
    return check && stale ? 1 : 0;
  },
});

import { existsSync } from "node:fs";
import { oneLine } from "../../schemas/text.ts";
import { commandFor, resolvePaths } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import { actionTable, printReport, verifyLine } from "./install-text.ts";

export const migrateCommand = defineCommand({
  name: "migrate",
  describe: "Set rauf up from a project's .ralph.json and .ralph/, which stay as they are",
  target: "project",
  async handler(args, out) {
    const { migrate } = await import("../../services/install/migrate.ts");
    const paths = resolvePaths(args.path);
    if (existsSync(paths.marker)) {
      const update = commandFor(paths, "update");
      out.report(
        { migrated: false },
        () => `This project has .rauf.json already. To refresh rauf's own text: ${update}`,
      );
      return;
    }
    const report = { migrated: true, ...(await migrate(paths)) };
    printReport(out, report, [
      `Migrated ${oneLine(report.projectPath)}.`,
      actionTable(report.actions, out.colors),
      verifyLine(report.profile),
      `Move any instructions of yours from .ralph/ to .rauf/RAUF.md, and delete .ralph/ and .ralph.json.\nThen: ${commandFor(paths, "doctor")}`,
    ]);
  },
});

import { oneLine } from "../../schemas/text.ts";
import { resolvePaths } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { actionTable, firstSteps, changedFiles, printReport, verifyLine } from "./install-text.ts";
import { INSTALL_FLAGS, installRequest } from "./install-flags.ts";

export const installCommand = defineCommand({
  name: "install",
  describe: "Set rauf up in an existing project",
  target: "project",
  flags: {
    ...INSTALL_FLAGS,
    local: flag.toggle("Keep rauf's files out of the repository and its commits"),
  },
  examples: {
    "rauf install .": "Detect the project's checks, and write rauf's files",
    "rauf install . --agent codex --test-cmd 'make test'": "Choose the agent and the tests",
  },
  async handler(args, out) {
    const { install } = await import("../../services/install/install.ts");
    const paths = resolvePaths(args.path);
    const report = await install(paths, { ...(await installRequest(args)), local: args.local });
    const where = `${oneLine(report.projectPath)} (${oneLine(report.profile.stack ?? "unknown")} stack)`;
    printReport(out, report, [
      changedFiles(report.actions).length > 0
        ? `Installed rauf in ${where}.`
        : `rauf is already installed in ${where}.`,
      actionTable(report.actions, out.colors),
      args.local ? "git ignores these files in this clone, so no commit will have them." : "",
      verifyLine(report.profile),
      firstSteps(paths),
    ]);
  },
});

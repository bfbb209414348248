import { oneLine } from "../../../schemas/text.ts";
import { install } from "../../../services/install/install.ts";
import { resolvePaths } from "../../../services/store/paths.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";
import { actionTable, changedFiles, printReport, verifyLine } from "./install-text.ts";
import { firstSteps, installRequest } from "./set-up.ts";

export default async function installProject(
  args: Args<typeof verbs.install>,
  out: Output,
): Promise<number> {
  const paths = resolvePaths(args.path);
  const report = await install(paths, installRequest(args));
  const where = `${oneLine(report.projectPath)} (${oneLine(report.profile.stack ?? "unknown")} stack)`;
  printReport(out, report, [
    changedFiles(report.actions).length > 0
      ? `Installed rauf in ${where}.`
      : `rauf is already installed in ${where}.`,
    actionTable(report.actions, out.colors),
    verifyLine(report.profile),
    firstSteps(paths),
  ]);
  return 0;
}

import { oneLine, plural } from "../../../schemas/text.ts";
import { init } from "../../../services/install/init.ts";
import { commandFor, resolvePaths } from "../../../services/store/paths.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";
import { actionTable, printReport, verifyLine } from "./install-text.ts";
import { firstSteps, installRequest } from "./set-up.ts";

export default async function initProject(
  args: Args<typeof verbs.init>,
  out: Output,
): Promise<number> {
  const { name, description, seed } = args;
  const stack = args.stack === "node" ? "node-javascript" : args.stack;
  const report = await init(args.path, { ...installRequest(args), name, description, seed, stack });
  const paths = resolvePaths(report.projectPath);
  printReport(out, report, [
    `Made ${oneLine(report.projectName)} in ${oneLine(report.projectPath)}, and committed it.`,
    actionTable(report.actions, out.colors),
    verifyLine(report.profile),
    report.itemCount > 0
      ? `The backlog has ${plural(report.itemCount, "item")}. Next: ${commandFor(paths, "loop run")}`
      : firstSteps(paths, oneLine(description ?? "") || undefined),
  ]);
  return 0;
}

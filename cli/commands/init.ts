import { oneLine, plural } from "../../schemas/text.ts";
import { commandFor, resolvePaths } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { actionTable, firstSteps, printReport, verifyLine } from "./install-text.ts";
import { INSTALL_FLAGS, installRequest } from "./install-flags.ts";

export const initCommand = defineCommand({
  name: "init",
  describe: "Make a new project: a repository, a verify command and a backlog",
  target: "project",
  flags: {
    name: flag.word("NAME", "The project's name (default: the folder's)"),
    description: flag.text("TEXT", "What the project is for"),
    stack: {
      ...flag.choice("STACK", "What to start from; node is node-javascript", [
        "node",
        "node-javascript",
        "node-typescript",
        "python",
        "go",
        "rust",
        "custom",
      ]),
      default: "custom",
    },
    seed: flag.word("FILE", "First items, from a file that `backlog import` reads"),
    ...INSTALL_FLAGS,
  },
  examples: {
    "rauf init shop --stack python --seed TODO.md": "Start a Python project from a checklist",
  },
  async handler(args, out) {
    const { init } = await import("../../services/install/init.ts");
    const { name, description, seed } = args;
    const stack = args.stack === "node" ? "node-javascript" : args.stack;
    const report = await init(args.path, {
      ...(await installRequest(args)),
      name,
      description,
      seed,
      stack,
    });
    const paths = resolvePaths(report.projectPath);
    printReport(out, report, [
      `Made ${oneLine(report.projectName)} in ${oneLine(report.projectPath)}, and committed it.`,
      actionTable(report.actions, out.colors),
      verifyLine(report.profile),
      report.itemCount > 0
        ? `The backlog has ${plural(report.itemCount, "item")}. Next: ${commandFor(paths, "loop run")}`
        : firstSteps(paths, oneLine(description ?? "") || undefined),
    ]);
  },
});

import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import { oneLine } from "../../schemas/text.ts";
import { type BacklogPaths, commandFor, resolvePaths } from "../../services/store/paths.ts";
import { readText, writeAtomic } from "../../services/system/files.ts";
import { defineCommand } from "../parser/command.ts";
import { actionTable, printReport, verifyLine } from "./install-text.ts";

export const migrateCommand = defineCommand({
  name: "migrate",
  describe: "Set rauf up from a project's .ralph.json and .ralph/, which stay as they are",
  target: "project",
  async handler(args, out) {
    const { install } = await import("../../services/install/install.ts");
    const paths = resolvePaths(args.path);
    const inProject = (name: string) => path.join(paths.projectPath, name);
    if (existsSync(paths.marker)) {
      const update = commandFor(paths, "update");
      out.report(
        { migrated: false },
        () => `This project has .rauf.json already. To refresh rauf's own text: ${update}`,
      );
      return 0;
    }
    if (![".ralph.json", ".ralph"].map(inProject).some(existsSync)) {
      throw new RaufError(
        "NOT_INSTALLED",
        `${paths.projectPath} has no .ralph.json or .ralph/ to migrate. Run: ${commandFor(paths, "install")}`,
      );
    }
    const leftBehind = await copyOldFiles(paths, inProject);
    const report = await install(paths);
    const oldSignals = ["CLAUDE.md", "AGENTS.md"]
      .filter((name) => readText(inProject(name))?.includes("RALPH_"))
      .map(
        (name) =>
          `${name} tells agents to print RALPH_ signals, which rauf does not read. Delete that text.`,
      );
    const result = {
      migrated: true,
      ...report,
      warnings: [...report.warnings, ...leftBehind, ...oldSignals],
    };
    printReport(out, result, [
      `Migrated ${oneLine(report.projectPath)}.`,
      actionTable(report.actions, out.colors),
      verifyLine(report.profile),
      `Move any instructions of yours from .ralph/ to .rauf/RAUF.md, and delete .ralph/ and .ralph.json.\nThen: ${commandFor(paths, "doctor")}`,
    ]);
    return 0;
  },
});

/** Copies the backlog, its notes and the settings, once all are found valid. Gives warnings. */
async function copyOldFiles(paths: BacklogPaths, inProject: (name: string) => string) {
  const { backlogSchema } = await import("../../schemas/backlog.ts");
  const { markerSchema } = await import("../../schemas/marker.ts");
  const { formatJson, readJsonFile } = await import("../../services/system/json-file.ts");
  const marker = readJsonFile(inProject(".ralph.json"), markerSchema.omit({ rauf: true }));
  readJsonFile(inProject(".ralph/backlog.json"), backlogSchema);

  const warnings: string[] = [];
  for (const target of [paths.backlog, paths.progress, paths.archive]) {
    const old = `.ralph/${path.basename(target)}`;
    if (!existsSync(inProject(old))) continue;
    if (existsSync(target)) warnings.push(`${old} was not copied, because ${target} exists.`);
    else cpSync(inProject(old), target, { recursive: true, dereference: true });
  }
  if (marker) {
    const { ralph: _oldName, artifactHashes: _ofOldFiles, ...settings } = marker;
    writeAtomic(paths.marker, formatJson({ rauf: true, ...settings }));
  }
  return warnings;
}

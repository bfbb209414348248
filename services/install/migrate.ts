import { cpSync, existsSync } from "node:fs";
import path from "node:path";
import { backlogSchema } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import { markerSchema } from "../../schemas/marker.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { readText, writeAtomic } from "../system/files.ts";
import { formatJson, readJsonFile } from "../system/json-file.ts";
import { install } from "./install.ts";

/** Sets a project up from its `.ralph.json` and `.ralph/`, which stay as they are. */
export async function migrate(paths: BacklogPaths) {
  const inProject = (name: string) => path.join(paths.projectPath, name);
  if (![".ralph.json", ".ralph"].map(inProject).some(existsSync)) {
    throw new RaufError(
      "NOT_INSTALLED",
      `${paths.projectPath} has no .ralph.json or .ralph/ to migrate. Run: ${commandFor(paths, "install")}`,
    );
  }
  const leftBehind = copyOldFiles(paths, inProject);
  const report = await install(paths);
  const oldSignals = ["CLAUDE.md", "AGENTS.md"]
    .filter((name) => readText(inProject(name))?.includes("RALPH_"))
    .map(
      (name) =>
        `${name} tells agents to print RALPH_ signals, which rauf does not read. Delete that text.`,
    );
  return { ...report, warnings: [...report.warnings, ...leftBehind, ...oldSignals] };
}

/** Copies the backlog, its notes and the settings, once all are found valid. Gives warnings. */
function copyOldFiles(paths: BacklogPaths, inProject: (name: string) => string) {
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

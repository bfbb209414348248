import { previewUpdate, update } from "../../../services/install/install.ts";
import { commandFor, resolvePaths } from "../../../services/store/paths.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/projects.ts";
import { actionTable, changedFiles, printReport } from "./install-text.ts";

export default async function updateProject(
  { path, check }: Args<typeof verbs.update>,
  out: Output,
): Promise<number> {
  const paths = resolvePaths(path);
  const report = check ? previewUpdate(paths) : await update(paths);
  const stale = changedFiles(report.actions).length > 0;
  const heading = check
    ? `Out of date. ${commandFor(paths, "update")} would do this:`
    : "Brought up to date:";
  const paragraphs = [stale ? heading : "Up to date.", actionTable(report.actions, out.colors)];
  printReport(out, report, paragraphs, check ? { ...report, stale } : report);
  return check && stale ? 1 : 0;
}

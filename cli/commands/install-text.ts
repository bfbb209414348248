import type { Profile } from "../../schemas/marker.ts";
import { oneLine, plain, shellWord } from "../../schemas/text.ts";
import { COMMAND_NAMES } from "../../services/install/detect/detected.ts";
import type { InstallAction } from "../../services/install/file-plan.ts";
import type { InstallationReport } from "../../services/install/install.ts";
import { type BacklogPaths, commandFor } from "../../services/store/paths.ts";
import type { Colors, Output } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";

export function changedFiles(actions: InstallAction[]): InstallAction[] {
  return actions.filter(({ action }) => action !== "skipped");
}

export function actionTable(actions: InstallAction[], { dim }: Colors): string {
  return table(
    changedFiles(actions).map(({ action, file, detail }) => [
      `  ${action}`,
      oneLine(file),
      dim(detail),
    ]),
  );
}

export function profileTable(profile: Profile, { dim }: Colors): string {
  const rows = {
    stack: profile.stack,
    packageManager: profile.packageManager,
    monorepo: String(profile.monorepo ?? false),
    ...Object.fromEntries(COMMAND_NAMES.map((name) => [name, profile.commands?.[name]])),
    verify: profile.verify,
  };
  return table(
    Object.entries(rows).map(([key, value]) => [key, value ? oneLine(value) : dim("none")]),
  );
}

export function verifyLine({ verify }: Profile): string {
  return verify ? `An item is done only when this passes: ${oneLine(verify)}` : "";
}

/** Prints the paragraphs that are not empty, and then the warnings. */
export function printReport(
  out: Output,
  report: Pick<InstallationReport, "warnings">,
  paragraphs: string[],
  json: unknown = report,
): void {
  out.report(json, () => paragraphs.filter(Boolean).join("\n\n"));
  if (out.json) return;
  for (const warning of report.warnings)
    out.warn(`${out.colors.yellow("Warning:")} ${plain(warning)}`);
}

export function firstSteps(paths: BacklogPaths, goal = "WHAT TO BUILD"): string {
  return [
    `Have an agent plan the work:  ${commandFor(paths, "backlog plan")} --goal ${shellWord(goal)}`,
    `Or add an item yourself:      ${commandFor(paths, "backlog add")} --title 'WHAT TO DO'`,
    `Then start the loop:          ${commandFor(paths, "loop run")}`,
  ].join("\n");
}

import type { Profile } from "../../../schemas/marker.ts";
import { oneLine, plain } from "../../../schemas/text.ts";
import { COMMAND_NAMES } from "../../../services/install/detect/detected.ts";
import type { InstallAction } from "../../../services/install/file-plan.ts";
import type { InstallationReport } from "../../../services/install/install.ts";
import type { Colors, Output } from "../../frame/output.ts";
import { table } from "../../frame/table.ts";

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

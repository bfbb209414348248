import path from "node:path";
import { hasCode } from "../../../schemas/error.ts";
import { isInside } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { locatorOf, statOf } from "./file-names.ts";
import { dependencyCommand } from "./install-command.ts";
import { commandIn, type Installation, isInstalledIn } from "./installations.ts";
import { digestLockFiles } from "./lock-files.ts";
import type { Needs } from "./needs.ts";

/** The user's set-up, or what installs the dependencies that are outdated or were not copied. */
export function setupCommand(workspace: Workspace, { installations, outdated }: Needs): string {
  if (workspace.settings.setup !== undefined) return workspace.settings.setup;
  const due = installations.filter((one) => outdated.includes(one) || isMissing(workspace, one));
  return due.flatMap((one) => defaultCommand(workspace, one) ?? []).join(" && ");
}

/** All that a set-up started from. What it `made` is good for as long as this stays the same. */
export function setupKey(workspace: Workspace, needs: Needs, made: string[]): string {
  const { checkout, directory, settings, slot } = workspace;
  const original = locatorOf(checkout.top);
  // Such as an `.env` to which set-up has added a port.
  const editedFiles = made.filter((name) => statOf(original(name))?.isFile());
  return JSON.stringify([
    settings.setup === undefined ? needs.outdated : [settings.setup, slot],
    digestLockFiles(directory, needs.lockFiles),
    needs.receipts,
    editedFiles.map((name) => needs.digests.get(name)),
  ]);
}

function isMissing({ checkout, directory }: Workspace, { language, folder }: Installation) {
  const active = process.env.VIRTUAL_ENV;
  if (language === "python" && active && !isInside(checkout.top, active)) return false;
  return !isInstalledIn(path.join(directory, folder), language);
}

function defaultCommand(workspace: Workspace, { language, folder }: Installation) {
  const original = path.join(workspace.checkout.top, folder);
  try {
    const command = dependencyCommand(language, path.join(workspace.directory, folder), original);
    return command && commandIn(path.relative(workspace.projectPath, original), command);
  } catch (error) {
    // A broken `package.json` is for the agent to mend, or for verify to report.
    if (hasCode(error, "INVALID_JSON", "VALIDATION_ERROR")) return undefined;
    throw error;
  }
}

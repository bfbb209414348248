import path from "node:path";
import * as z from "zod";
import { hasCode } from "../../../schemas/error.ts";
import { shellWord } from "../../../schemas/text.ts";
import { fieldsOf, git } from "../../git/git.ts";
import { isInside, writeAtomic } from "../../system/files.ts";
import { InvalidContentError, readOwnJson } from "../../system/json-file.ts";
import { checksum } from "../../system/safe-name.ts";
import { locate, type Workspace } from "../workspace.ts";
import { installCommand } from "./install-command.ts";
import { type Installation, isInstalledIn, lockFilesOf, receiptOf } from "./installations.ts";
import { digestLockFiles } from "./lock-files.ts";

const sightingsSchema = z.record(z.string(), z.object({ receipt: z.string(), locks: z.string() }));

/** The installations that the checkout has, but from other lock files than the tree's. */
export async function findOutdated(
  workspace: Workspace,
  installations: Installation[],
  lockFiles: string[],
): Promise<Installation[]> {
  const outdated: Installation[] = [];
  for (const installation of installations) {
    if (
      !isInstalledIn(path.join(workspace.checkout.top, installation.folder), installation.language)
    )
      continue;
    const wanted = digestLockFiles(workspace.directory, lockFilesOf(installation, lockFiles));
    if (wanted !== (await installedFrom(workspace, installation))) outdated.push(installation);
  }
  return outdated;
}

/** The command that installs what is outdated or, now that the copies are in place, missing. */
export function defaultSetup(
  workspace: Workspace,
  installations: Installation[],
  outdated: Installation[],
): string {
  const { checkout, directory, projectPath } = workspace;
  const commands = installations.flatMap((installation) => {
    const { language } = installation;
    const folder = path.join(directory, installation.folder);
    const isThere =
      isInstalledIn(folder, language) || (language === "python" && hasOutsideVenv(checkout.top));
    if (isThere && !outdated.includes(installation)) return [];
    const command = commandIfReadable(
      language,
      folder,
      path.join(checkout.top, installation.folder),
    );
    if (command === undefined) return [];
    const way = path.relative(locate(workspace, projectPath), folder);
    return [way === "" ? command : `(cd ${shellWord(way)} && ${command})`];
  });
  return commands.join(" && ");
}

/** A broken `package.json` is for the agent to mend, or for verify to report. */
function commandIfReadable(...request: Parameters<typeof installCommand>): string | undefined {
  try {
    return installCommand(...request);
  } catch (error) {
    if (error instanceof InvalidContentError || hasCode(error, "INVALID_JSON")) return undefined;
    throw error;
  }
}

function hasOutsideVenv(top: string): boolean {
  const active = process.env.VIRTUAL_ENV;
  return Boolean(active && !isInside(top, active));
}

/**
 * The digest of the lock files that the checkout had when this install was first seen. Its present
 * ones would not do: landed work changes them, and installs nothing.
 */
async function installedFrom({ checkout }: Workspace, installation: Installation) {
  const file = path.join(checkout.gitDir, "rauf", "installed.json");
  const key = `${installation.language} ${installation.folder}`;
  const receipt = checksum(receiptOf(checkout.top, installation));
  const seen = readOwnJson(file, sightingsSchema)?.[key];
  if (seen?.receipt === receipt) return seen.locks;
  const tracked = fieldsOf(await git(checkout.top, ["ls-files", "-z"]));
  const locks = digestLockFiles(checkout.top, lockFilesOf(installation, tracked));
  const sightings = { ...readOwnJson(file, sightingsSchema), [key]: { receipt, locks } };
  writeAtomic(file, JSON.stringify(sightings));
  return locks;
}

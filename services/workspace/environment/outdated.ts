import path from "node:path";
import * as z from "zod";
import type { Checkout } from "../../git/checkout.ts";
import { fieldsOf, git } from "../../git/git.ts";
import { checkoutFiles } from "../../store/checkout-files.ts";
import { writeAtomic } from "../../system/files.ts";
import { readOwnJson } from "../../system/json-file.ts";
import { checksum } from "../../system/safe-name.ts";
import type { FileTree } from "../workspace.ts";
import { type Installation, isInstalledIn, lockFilesOf, receiptOf } from "./installations.ts";
import { digestLockFiles } from "./lock-files.ts";

const installsSchema = z.record(z.string(), z.object({ receipt: z.string(), locks: z.string() }));

/** The installations that the checkout has, but from other lock files than the workspace's. */
export async function findOutdated(
  { checkout, directory }: FileTree,
  installations: Installation[],
  lockFiles: string[],
): Promise<Installation[]> {
  const outdated: Installation[] = [];
  for (const installation of installations) {
    const { folder, language } = installation;
    if (!isInstalledIn(path.join(checkout.top, folder), language)) continue;
    const wanted = digestLockFiles(directory, lockFilesOf(installation, lockFiles));
    if (wanted !== (await installedFrom(checkout, installation))) outdated.push(installation);
  }
  return outdated;
}

/**
 * The digest of the lock files that the checkout had when this install was first seen. Its present
 * ones would not do: landed work changes them, and installs nothing.
 */
async function installedFrom(checkout: Checkout, installation: Installation) {
  const { top } = checkout;
  const file = checkoutFiles(checkout).installed;
  const key = `${installation.language} ${installation.folder}`;
  const receipt = checksum(receiptOf(top, installation));
  const seen = readOwnJson(file, installsSchema)?.[key];
  if (seen?.receipt === receipt) return seen.locks;
  const tracked = fieldsOf(await git(top, ["ls-files", "-z"]));
  const locks = digestLockFiles(top, lockFilesOf(installation, tracked));
  const installs = { ...readOwnJson(file, installsSchema), [key]: { receipt, locks } };
  writeAtomic(file, JSON.stringify(installs));
  return locks;
}

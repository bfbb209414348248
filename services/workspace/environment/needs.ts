import path from "node:path";
import { toBytes, toText } from "../../git/status.ts";
import { isInside } from "../../system/files.ts";
import { checksum } from "../../system/safe-name.ts";
import type { Workspace } from "../workspace.ts";
import { findInstallations, type Installation, receiptOf } from "./installations.ts";
import { isLockFile } from "./lock-files.ts";
import { chooseOriginals, type Originals } from "./originals.ts";
import { findOutdated } from "./outdated.ts";
import { listTracked, type Tracked } from "./tracked.ts";

/** What the tree in a workspace needs beside it, and what the checkout has of that. */
export interface Needs extends Originals {
  tracked: Tracked;
  /** The item's own files. They are copied as they are, and no build depends on them. */
  itemFiles: string[];
  lockFiles: string[];
  installations: Installation[];
  /** Those that the checkout has, but from other lock files than the tree's. */
  outdated: Installation[];
  /** Changes when the user installs dependencies. */
  receipts: string;
}

export async function findNeeds(
  workspace: Workspace,
  ignored: string[],
  alsoNeeded: string[],
): Promise<Needs> {
  const { top } = workspace.checkout;
  const tracked = await listTracked(workspace);
  const itemFiles = alsoNeeded
    .filter((file) => isInside(top, file))
    .map((file) => toBytes(path.relative(top, file)));
  const lockFiles = [...tracked.files].filter(isLockFile).map(toText);
  const installations = findInstallations(top, workspace.projectPath, lockFiles);
  const outdated = await findOutdated(workspace, installations, lockFiles);
  const receipts = checksum(installations.map((one) => receiptOf(top, one)).join());
  const originals = await chooseOriginals(workspace, { tracked, ignored, itemFiles, receipts });
  return { ...originals, tracked, itemFiles, lockFiles, installations, outdated, receipts };
}

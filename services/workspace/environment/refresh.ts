import path from "node:path";
import { hasCode } from "../../../schemas/error.ts";
import { isInside, writeFailure } from "../../system/files.ts";
import { checksum } from "../../system/safe-name.ts";
import type { Workspace } from "../workspace.ts";
import { locatorOf, removeAll, statOf, toName, toText } from "./file-names.ts";
import { findInstallations, receiptOf } from "./installations.ts";
import { digestLockFiles, isLockFile } from "./lock-files.ts";
import { chooseOriginals } from "./originals.ts";
import { findPythonPath } from "./python-path.ts";
import {
  type EnvironmentRecord,
  markTime,
  readRecord,
  setupStoreOf,
  writeRecord,
} from "./record.ts";
import { FROM_SETUP, resetFiles } from "./reset-files.ts";
import { findLeftovers } from "./restore.ts";
import { runSetup, type SetupFailure, storeChanged } from "./run-setup.ts";
import { defaultSetup, findOutdated } from "./setup-plan.ts";
import { listTracked, listUnignored, type Tracked } from "./tracked.ts";

/** The coarsest step of a file system's clock. */
const CLOCK_STEP_MS = 2000;

export interface RefreshRequest {
  role: "agent" | "verify";
  itemId: string;
  /** Paths in the checkout that are copied if they are ignored, whatever `.worktreeinclude` says. */
  alsoNeeded: string[];
  /** Whether a workspace for verify keeps the ignored files that earlier verifies made. */
  keepOutputs: boolean;
  signal?: AbortSignal;
}

export interface Refreshed {
  notices: string[];
  setupFailure?: SetupFailure;
}

/** Gives a workspace, whose tracked files are in place, all else that the project needs to run. */
export async function refreshEnvironment(
  workspace: Workspace,
  request: RefreshRequest,
): Promise<Refreshed> {
  try {
    return await refresh(workspace, request);
  } catch (error) {
    throw hasCode(error, "ENOSPC", "EDQUOT") ? writeFailure(workspace.directory, error) : error;
  }
}

async function refresh(workspace: Workspace, request: RefreshRequest): Promise<Refreshed> {
  const { checkout, directory, projectPath, settings, slot } = workspace;
  const { itemId, signal } = request;
  const at = locatorOf(directory);
  const tracked = await listTracked(workspace);
  const record = recordFor(workspace, tracked);
  const lockFiles = [...tracked.files].filter(isLockFile).map(toText);
  const installations = findInstallations(checkout.top, projectPath, lockFiles);
  const installed = checksum(installations.map((one) => receiptOf(checkout.top, one)).join());
  const needed = request.alsoNeeded
    .filter((file) => isInside(checkout.top, file))
    .map((file) => toName(path.relative(checkout.top, file)));
  const { digests, tooLarge } = await chooseOriginals(workspace, tracked, { needed, installed });
  const outdated = await findOutdated(workspace, installations, lockFiles);

  // Set-up is good for as long as all that it started from stays the same.
  const setupKey = (made: string[]) =>
    JSON.stringify([
      settings.setup === undefined ? outdated : [settings.setup, slot],
      digestLockFiles(directory, lockFiles),
      installed,
      made.map((name) => statOf(locatorOf(checkout.top)(name))?.isFile() && digests.get(name)),
    ]);
  if (record.setup && record.setup.key !== setupKey(record.setup.made)) {
    record.setup = undefined;
  }
  writeRecord(workspace, { ...record, isWhole: false });
  if (!record.setup) await removeAll(locatorOf(setupStoreOf(workspace)), "");

  const isSetupDue = !record.setup && (settings.setup ?? outdated).length > 0;
  const keepOutputs =
    request.role === "verify" && request.keepOutputs && record.isWhole && !isSetupDue;
  const reset = { tracked, digests, needed, keepOutputs, signal };
  const { wanted, keptOutputs } = await resetFiles(workspace, record, reset);
  const noteCopies = () => {
    record.copies = [...wanted].map(([name, digest]) => ({
      name,
      digest,
      inode: statOf(at(name))?.ino ?? 0,
    }));
  };
  noteCopies();
  const notices = tooLarge.filter((name) => !record.tooLarge.includes(name)).map(tooLargeNotice);
  record.tooLarge = tooLarge;
  record.pythonPath = await findPythonPath(workspace);
  record.placed = record.setup ? record.placed.filter((name) => !tracked.files.has(name)) : [];
  record.refreshedMs = await markTime(workspace);
  if (!keptOutputs) record.cleanMs = record.refreshedMs;

  const command = record.setup
    ? ""
    : (settings.setup ?? defaultSetup(workspace, installations, outdated));
  record.isWhole = command === "";
  writeRecord(workspace, record);
  if (command === "") return { notices };
  const setupFailure = await runSetup(workspace, command, { itemId, signal });
  record.placed = await listUnignored(workspace);
  if (!setupFailure) {
    const paths = [...wanted.keys(), ...findLeftovers(at, tracked, new Set(wanted.keys()))];
    const made = await storeChanged(workspace, paths, { sinceMs: record.refreshedMs, signal });
    for (const name of made) wanted.set(name, FROM_SETUP);
    noteCopies();
    record.setup = { key: setupKey(made), made };
    record.isWhole = true;
  }
  record.refreshedMs = await markTime(workspace);
  if (!setupFailure && !keptOutputs) record.cleanMs = record.refreshedMs;
  writeRecord(workspace, record);
  return { notices, ...(setupFailure && { setupFailure }) };
}

function recordFor(workspace: Workspace, tracked: Tracked): EnvironmentRecord {
  const place = `${workspace.checkout.top}\n${workspace.directory}`;
  const record = readRecord(workspace);
  if (record?.place === place) return record;
  const at = locatorOf(workspace.directory);
  let oldestMs = Date.now();
  for (const name of tracked.files)
    oldestMs = Math.min(oldestMs, statOf(at(name))?.mtimeMs ?? oldestMs);
  const nothing = { isWhole: false, copies: [], tooLarge: [], placed: [], pythonPath: [] };
  return { place, createdMs: oldestMs - CLOCK_STEP_MS, cleanMs: 0, refreshedMs: 0, ...nothing };
}

function tooLargeNotice(name: string): string {
  return `${toText(name)} is over 2 GB, so workspaces have no copy of it. If verify needs it, make or link it in options.setup.`;
}

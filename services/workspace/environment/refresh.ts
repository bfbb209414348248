import path from "node:path";
import { hasCode } from "../../../schemas/error.ts";
import { toText } from "../../git/status.ts";
import { writeFailure } from "../../system/files.ts";
import type { Workspace } from "../workspace.ts";
import { foldersAbove, isWithin, locatorOf, removeAll, statOf } from "./file-names.ts";
import { findNeeds, type Needs } from "./needs.ts";
import {
  type EnvironmentRecord,
  markTime,
  openRecord,
  setupStoreOf,
  writeRecord,
} from "./record.ts";
import { FROM_SETUP, resetUntracked } from "./reset-untracked.ts";
import { findLeftovers } from "./restore.ts";
import { runSetup, type SetupFailure, storeChanged } from "./run-setup.ts";
import { setupCommand, setupKey } from "./setup-plan.ts";
import { toolVariables } from "./tool-variables.ts";
import { listUnignored } from "./tracked.ts";

export interface RefreshRequest {
  role: "agent" | "verify";
  itemId: string;
  /** Paths in the checkout that are copied if git does not have them, whatever `.worktreeinclude` says. */
  alsoNeeded: string[];
  /** Whether a workspace for verify keeps the ignored files that earlier verifies made. */
  keepOutputs: boolean;
  signal?: AbortSignal;
}

export interface Refreshed {
  notices: string[];
  setupFailure?: SetupFailure;
}

const namedAsTooLarge = new Set<string>();

/**
 * Gives a workspace, whose tracked files are in place, all else that the project needs to run.
 * `ignored` is what git ignores in the checkout.
 */
export async function refreshEnvironment(
  workspace: Workspace,
  ignored: string[],
  request: RefreshRequest,
): Promise<Refreshed> {
  try {
    const needs = await findNeeds(workspace, ignored, request.alsoNeeded);
    return await refresh(workspace, needs, request);
  } catch (error) {
    const isDisk = hasCode(error, "ENOSPC", "EDQUOT", "EACCES", "EPERM", "EROFS");
    throw isDisk ? writeFailure(workspace.directory, error) : error;
  }
}

async function refresh(
  workspace: Workspace,
  needs: Needs,
  request: RefreshRequest,
): Promise<Refreshed> {
  const { itemId, signal } = request;
  const record = openRecord(workspace, needs.tracked);
  const mayKeepOutputs = request.role === "verify" && request.keepOutputs && record.isWhole;
  if (record.setup && record.setup.key !== setupKey(workspace, needs, record.setup.made)) {
    record.setup = undefined;
  }
  record.isWhole = false;
  record.tooLarge = needs.tooLarge;
  record.variables = await toolVariables(workspace, needs.lockFiles);
  writeRecord(workspace, record);
  if (!record.setup) await removeAll(locatorOf(setupStoreOf(workspace)), "");

  const keepOutputs =
    mayKeepOutputs && (record.setup !== undefined || setupCommand(workspace, needs) === "");
  const { roots, keptOutputs } = await resetUntracked(workspace, record, needs, {
    keepOutputs,
    signal,
  });

  const command = record.setup ? "" : setupCommand(workspace, needs);
  let setupFailure: SetupFailure | undefined;
  if (command !== "") {
    const sinceMs = await markTime(workspace);
    setupFailure = await runSetup(workspace, command, { itemId, signal });
    const added = findLeftovers(
      locatorOf(workspace.directory),
      needs.tracked,
      new Set(roots.keys()),
    );
    const made = setupFailure
      ? added
      : await storeChanged(workspace, [...roots.keys(), ...added], { sinceMs, signal });
    for (const name of made) roots.set(name, FROM_SETUP);
    if (!setupFailure) record.setup = { key: setupKey(workspace, needs, made), made };
  }

  await noteRoots(workspace, record, roots);
  record.refreshedMs = await markTime(workspace);
  record.isWhole = !setupFailure;
  if (record.isWhole && !keptOutputs) record.cleanMs = record.refreshedMs;
  writeRecord(workspace, record);
  const notices = needs.tooLarge.flatMap((name) => tooLargeNotice(workspace, toText(name)));
  return { notices, ...(setupFailure && { setupFailure }) };
}

async function noteRoots(
  workspace: Workspace,
  record: EnvironmentRecord,
  roots: Map<string, string>,
) {
  const at = locatorOf(workspace.directory);
  record.copies = [...roots].map(([name, digest]) => ({
    name,
    digest,
    inode: statOf(at(name))?.ino ?? 0,
  }));
  // A copy is among them if only an uncommitted rule ignores its original.
  const unignored = roots.size === 0 ? [] : await listUnignored(workspace);
  const covered = new Set(unignored);
  const holders = new Set(unignored.flatMap(foldersAbove));
  record.placed = [...roots.keys()]
    .filter((name) => isWithin(covered, name) || holders.has(name))
    .map((name) => (statOf(at(name))?.isDirectory() ? `${name}/` : name));
}

/** Once in a run, however many workspaces it has. */
function tooLargeNotice({ checkout }: Workspace, file: string): string[] {
  const original = path.join(checkout.top, file);
  if (namedAsTooLarge.has(original)) return [];
  namedAsTooLarge.add(original);
  return [
    `${file} is over 2 GB, so workspaces have no copy of it. If verify needs it and your package manager does not install it, make it in options.setup.`,
  ];
}

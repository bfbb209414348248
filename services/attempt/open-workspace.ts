import { cpSync, existsSync, statSync } from "node:fs";
import path from "node:path";
import type { Item } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import type { BacklogPaths } from "../store/paths.ts";
import type { SetupFailure } from "../workspace/environment/run-setup.ts";
import { statOf } from "../workspace/environment/file-names.ts";
import { resetWorkspace } from "../workspace/reset.ts";
import { sandboxHint } from "../workspace/sandbox/status.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { rememberOwnFiles } from "./own-edits.ts";
import { notice, type Site } from "./site.ts";

export interface AgentsCopy {
  itemId: string;
  branch?: string;
  base: string;
  /** The base with the item's earlier edits, if it has any. */
  tree?: string;
  /** A folder with the ignored files that its earlier attempts wrote. */
  ignoredEdits?: string;
  /** Absolute paths in the checkout that the agent is told to read. */
  specs?: string[];
}

export function specsOf({ projectPath }: BacklogPaths, { specReferences = [] }: Item): string[] {
  return specReferences.map((name) => path.resolve(projectPath, name));
}

/** Readies a workspace for an agent. */
export async function openForAgent(
  site: Site,
  workspace: Workspace,
  copy: AgentsCopy,
  signal?: AbortSignal,
): Promise<void> {
  const { itemId, branch, base, tree = base, ignoredEdits, specs = [] } = copy;
  const alsoNeeded = [site.paths.backlog, site.paths.progress, ...specs];
  const { notices, setupFailure } = await resetWorkspace(
    workspace,
    { head: { commit: base, branch }, tree, gitSettings: await site.gitSettings() },
    { role: "agent", itemId, alsoNeeded, keepOutputs: false, signal },
  );
  signal?.throwIfAborted();
  for (const message of notices) notice(site, message, undefined, "warning");
  // If its own edits have broken set-up, the agent is there to mend them.
  if (setupFailure && copy.tree === undefined) throw await setupError(workspace, setupFailure);
  if (ignoredEdits && existsSync(ignoredEdits)) restoreIgnoredEdits(workspace, ignoredEdits);
  rememberOwnFiles(site.paths, workspace);
}

/** A file that the user has written since wins, such as the `.env` that the agent has asked for. */
function restoreIgnoredEdits({ checkout, directory }: Workspace, folder: string): void {
  const isNewest = (saved: string) => {
    const users = statOf(path.join(checkout.top, path.relative(folder, saved)));
    return !users?.isFile() || users.ctimeMs < statSync(saved).ctimeMs;
  };
  cpSync(folder, directory, { recursive: true, filter: isNewest });
}

async function setupError(
  { directory, settings }: Workspace,
  { command, ending, outputTail }: SetupFailure,
) {
  const lines = [
    `The set-up command (${command}) ${ending} in ${directory}:`,
    outputTail,
    "No item was charged. Correct options.setup in .rauf.json, then resume.",
    await sandboxHint(settings),
  ];
  return new RaufError("SETUP_FAILED", lines.filter(Boolean).join("\n"));
}

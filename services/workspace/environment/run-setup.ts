import { writeFailure } from "../../system/files.ts";
import { type CommandRequest, runCommandIn } from "../run-in.ts";
import { gitOnFiles, type Workspace } from "../workspace.ts";
import { plainCopy } from "./copy.ts";
import { locatorOf, walk } from "./file-names.ts";
import { isCopied } from "./originals.ts";
import { setupStoreOf } from "./record.ts";

const FULL_DISK = /no space left on device|disk quota exceeded|ERR_PNPM_ENOSPC/i;

export interface SetupFailure {
  command: string;
  ending: string;
  outputTail: string;
}

/** Runs set-up, and puts back the tracked files that it changed. A full disk is thrown. */
export async function runSetup(
  workspace: Workspace,
  command: string,
  request: CommandRequest,
): Promise<SetupFailure | undefined> {
  const { passed, ending, outputTail } = await runCommandIn(workspace, command, request);
  request.signal?.throwIfAborted();

  if (!passed && FULL_DISK.test(outputTail)) {
    throw writeFailure(workspace.directory, "ENOSPC: set-up found no space left on the disk");
  }
  await gitOnFiles(workspace, ["checkout-index", "--all", "--force", "--index"]);
  return passed ? undefined : { command, ending, outputTail };
}

/** Keeps a second copy of those of the paths that have changed, and gives their names. */
export async function storeChanged(
  workspace: Workspace,
  names: string[],
  { sinceMs, signal }: { sinceMs: number; signal?: AbortSignal },
): Promise<string[]> {
  const at = locatorOf(workspace.directory);
  const copy = plainCopy(at, locatorOf(setupStoreOf(workspace)), { latestMs: Infinity, signal });
  const changed: string[] = [];
  for (const root of names) {
    let hasChanged = false;
    await walk(at, [root], (name, stats) => {
      hasChanged ||= stats.ctimeMs > sinceMs;
      return !hasChanged && isCopied(at, name, stats);
    });
    if (!hasChanged) continue;
    await copy(root);
    changed.push(root);
  }
  return changed;
}

import { describeDifferences } from "../workspace/environment/differences.ts";
import { sandboxHint } from "../workspace/sandbox/status.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Why verify may fail in a workspace although it passes in the checkout. */
export async function adviceOnRedBase(workspace: Workspace): Promise<string[]> {
  const hint = await sandboxHint(workspace.settings);
  return [
    `It ran in a workspace, which is a copy of your checkout: ${workspace.directory}`,
    ...(await describeDifferences(workspace)),
    ...(hint === undefined ? [] : [hint]),
  ];
}

import type { Workspace } from "../workspace.ts";

/** The sandbox shows a workspace an `alternates` file of its own, so it needs no further lines. */
export function extraAlternates(_workspace: Workspace, _objectsFolder: string): string[] {
  return [];
}

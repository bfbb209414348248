import { statfsSync } from "node:fs";
import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkoutFiles } from "../store/checkout-files.ts";
import { ifPresent } from "../system/files.ts";
import type { Workspace, WorkspaceSettings } from "./workspace.ts";

const LEAST_FREE_BYTES = 1024 ** 2;

/** A project whose workspaces are on this machine. */
export interface Pool {
  checkout: Checkout;
  projectPath: string;
  settings: WorkspaceSettings;
}

export function agentWorkspace(pool: Pool, slot: number): Workspace {
  return workspaceIn(pool, `agent-${slot}`, slot);
}

/** Its `RAUF_SLOT` follows those of the agents. */
export function verifyWorkspace(pool: Pool, number: number, agents: number): Workspace {
  return workspaceIn(pool, `verify-${number}`, agents + number);
}

/** The working tree is named like the checkout, since some tools name things after their folder. */
export function workspaceIn(
  { checkout, projectPath, settings }: Pool,
  name: string,
  slot: number,
): Workspace {
  const records = path.join(checkoutFiles(checkout).workspaces, name);
  const directory = path.join(records, "tree", path.basename(checkout.top));
  return { checkout, projectPath, settings, slot, records, directory };
}

/** On a full disk everything fails, and no item is to blame. */
export function assertRoom({ records }: Workspace): void {
  const disk = ifPresent(() => statfsSync(records));
  if (!disk || disk.blocks === 0 || disk.bavail * disk.bsize >= LEAST_FREE_BYTES) return;
  throw new RaufError(
    "IO_ERROR",
    `The disk of ${records} is full. No item was charged. Free some space, then resume.`,
  );
}

import path from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { checksum } from "../system/safe-name.ts";
import { userDirectory } from "./paths.ts";

/** What rauf keeps for a checkout, whichever of its backlogs runs. */
export function checkoutFiles({ top, gitDir }: Checkout) {
  const inGit = (name: string) => path.join(gitDir, "rauf", name);
  const name = path.basename(top);
  return {
    runLock: inGit("run.lock"),
    processes: inGit("processes.json"),
    /** A record for each agent whose edits are not under a ref yet. */
    attempts: inGit("attempts"),
    /** The record of a landing that has begun to change the checkout. */
    landing: inGit("landing.json"),
    /** Which lock files the checkout's dependencies were installed from. */
    installed: inGit("installed.json"),
    scratchIndex: inGit("scratch-index"),
    mergeAttributes: inGit("attributes"),
    workspaces: path.join(
      userDirectory(),
      "workspaces",
      `${name.replace(/[^\w.-]/g, "_")}-${checksum(top)}`,
    ),
  };
}

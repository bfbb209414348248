import path from "node:path";
import type { Checkout } from "./checkout.ts";
import { fingerprint, listDirectory } from "../system/files.ts";
import { git, tryGit } from "./git.ts";

export interface Hooks {
  /** The checkout's folder of hooks, which a worktree may lack because it is ignored. */
  folder: string;
  /** Whether a commit may run any. */
  present: boolean;
}

/** Looks for the checkout's hooks, and asks git again only when its configuration has changed. */
export function hookFinder({ top, gitDir }: Checkout): () => Promise<Hooks> {
  let known: { config: string; folder: string; configured: boolean } | undefined;
  return async () => {
    const config = fingerprint(path.join(gitDir, "config"));
    // A linked worktree has no configuration of its own to watch.
    if (known?.config !== config || config === "missing") {
      const folder = path.resolve(top, await git(top, ["rev-parse", "--git-path", "hooks"]));
      const configured = (await tryGit(top, ["config", "--get-regexp", "^hook\\."])).ok;
      known = { config, folder, configured };
    }
    const files = listDirectory(known.folder).filter((name) => !name.endsWith(".sample"));
    return { folder: known.folder, present: known.configured || files.length > 0 };
  };
}

import path from "node:path";
import { checkoutAt } from "../../git/checkout.ts";
import { fieldsOf, tryGit } from "../../git/git.ts";
import { AS_BYTES, toText } from "../../git/status.ts";
import { type FileTree, gitOnFiles } from "../workspace.ts";
import { topmost } from "./file-names.ts";

const SUBMODULE_MODE = "160000";

/** What belongs to the tree that a workspace holds. Everything else there is its environment. */
export interface Tracked {
  /** Also each repository's `.git`, and a submodule whose files are unknown. */
  files: Set<string>;
  folders: Set<string>;
  /** Those that the checkout has populated. */
  submodules: string[];
}

export async function listTracked(workspace: FileTree): Promise<Tracked> {
  const tracked: Tracked = { files: new Set(), folders: new Set(), submodules: [] };
  const addFolder = (name: string) => {
    if (name === "." || tracked.folders.has(name)) return;
    tracked.folders.add(name);
    addFolder(path.dirname(name));
  };
  const addFile = (name: string) => {
    tracked.files.add(name);
    addFolder(path.dirname(name));
  };
  const addRepository = async (prefix: string, listing: string) => {
    addFile(`${prefix}.git`);
    for (const entry of fieldsOf(listing)) {
      const name = prefix + entry.slice(entry.indexOf("\t") + 1);
      const inner =
        entry.startsWith(SUBMODULE_MODE) && (await listSubmodule(workspace, name, entry));
      if (inner === false) addFile(name);
      else {
        tracked.submodules.push(name);
        await addRepository(`${name}/`, inner);
      }
    }
  };
  await addRepository("", await gitOnFiles(workspace, ["ls-files", "-z", "--stage"], AS_BYTES));
  return tracked;
}

/** The topmost paths that are neither tracked nor ignored. */
export async function listUnignored(workspace: FileTree): Promise<string[]> {
  const list = ["ls-files", "-z", "--others", "--exclude-standard"];
  const byFolder = ["--directory", "--no-empty-directory"];
  return topmost(fieldsOf(await gitOnFiles(workspace, [...list, ...byFolder], AS_BYTES)));
}

async function listSubmodule({ checkout }: FileTree, name: string, entry: string) {
  const submodule = checkoutAt(path.join(checkout.top, toText(name)));
  const commit = /[0-9a-f]{40,}/.exec(entry)?.[0];
  if (!submodule || !commit) return false;
  const { ok, stdout } = await tryGit(submodule.top, ["ls-tree", "-rz", commit], AS_BYTES);
  return ok && stdout;
}

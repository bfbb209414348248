import path from "node:path";
import { fieldsOf, git } from "./git.ts";
import { AS_BYTES, toBytes } from "./status.ts";

export const FILE_MODE = "100644";

interface TreeEntry {
  mode: string;
  hash: string;
  /** Its path from the top, one byte to a character. */
  bytes: string;
}

/**
 * A tree with other text in one of its files, or `undefined` if it lacks that file. The user's
 * filters apply to the text, unless it `isStored`: read from git as it lies there.
 */
export async function withFile(
  top: string,
  tree: string,
  { name, text, isStored }: { name: string; text: string; isStored?: boolean },
) {
  const entries = await entriesOnTheWay(top, tree, name);
  let bytes = toBytes(name);
  if (!entries.some((entry) => entry.bytes === bytes)) return undefined;
  const filters = isStored ? "--no-filters" : `--path=${name}`;
  const blob = await git(top, ["hash-object", "-w", "--stdin", filters], { input: text });
  let hash = blob;
  for (; bytes !== "."; bytes = path.dirname(bytes)) {
    const folder = entries.filter((entry) => path.dirname(entry.bytes) === path.dirname(bytes));
    const mode = hash === blob ? FILE_MODE : "40000";
    hash = await writeTree(
      top,
      folder.map((entry) => (entry.bytes === bytes ? { ...entry, hash, mode } : entry)),
    );
  }
  return { tree: hash, blob };
}

/** What the top of a tree holds, and each folder that leads to a file. */
async function entriesOnTheWay(top: string, tree: string, file: string): Promise<TreeEntry[]> {
  const list = ["--literal-pathspecs", "ls-tree", "-z", "-t", "--full-tree", tree, "--"];
  const listing = await git(top, [...list, ".", `${path.dirname(file)}/`], AS_BYTES);
  return fieldsOf(listing).map((line) => {
    const [, mode = "", hash = "", bytes = ""] = /^0?(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
    return { mode, hash, bytes };
  });
}

/** `git mktree` ignores `core.fsync`, and an index would have to hold every file of the project. */
function writeTree(top: string, entries: TreeEntry[]): Promise<string> {
  const input = Buffer.concat(
    entries.flatMap(({ mode, bytes, hash }) => [
      Buffer.from(`${mode} ${path.basename(bytes)}\0`, "latin1"),
      Buffer.from(hash, "hex"),
    ]),
  );
  return git(top, ["hash-object", "-w", "-t", "tree", "--literally", "--stdin"], { input });
}

import path from "node:path";
import { fieldsOf } from "../../git/git.ts";
import { AS_BYTES, toText } from "../../git/status.ts";

import { type FileTree, gitOnFiles } from "../workspace.ts";
import { haveSameContent, locatorOf, statOf, topmost, walk } from "./file-names.ts";
import { MADE_BY_TOOLS } from "./kinds.ts";
import { isCopied } from "./originals.ts";
import { readRecord } from "./record.ts";

const MOST_FILES = 100;
const LARGEST_FILE_BYTES = 1024 ** 2;
/** What an agent adds to these reaches the checkout in another way. */
const CAPTURED_APART = /(?:^|\/)(?:backlog\.json|\.rauf\/progress\.md)$/;
/** Files that show a folder to be a tool's, whatever it is called. */
const TOOLS_MARKS = ["pyvenv.cfg", "CMakeCache.txt", "CACHEDIR.TAG"];

/** What the refresh put there and git does not ignore, from the top. A folder ends in a slash. */
export function placedFiles(workspace: FileTree): string[] {
  return readRecord(workspace)?.placed.map(toText) ?? [];
}

/**
 * The ignored or placed files, from the top, that were written since the refresh and are not dependencies,
 * build output or caches. At most 100, of up to 1 MB each.
 */
export async function ignoredEdits(workspace: FileTree): Promise<string[]> {
  const { refreshedMs = Infinity, placed = [] } = readRecord(workspace) ?? {};
  const at = locatorOf(workspace.directory);
  const original = locatorOf(workspace.checkout.top);
  const isAsOriginal = (name: string) => {
    const stats = statOf(original(name));
    return stats && isCopied(original, name, stats) && haveSameContent(original(name), at(name));
  };
  const list = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const edits: string[] = [];
  const ignored = fieldsOf(await gitOnFiles(workspace, list, AS_BYTES));
  for (const root of topmost([...ignored, ...placed])) {
    // A tracked folder may be called `build` and still hold source.
    const ignoredPart = (name: string) => name.slice(root.length - path.basename(root).length);
    await walk(at, [root], (name, stats) => {
      if (edits.length >= MOST_FILES || !isCopied(at, name, stats)) return false;
      if (MADE_BY_TOOLS.test(ignoredPart(name)) || CAPTURED_APART.test(name)) return false;
      if (stats.isDirectory()) return !TOOLS_MARKS.some((mark) => statOf(at(`${name}/${mark}`)));
      const isEdit =
        stats.isFile() && stats.ctimeMs > refreshedMs && stats.size <= LARGEST_FILE_BYTES;
      if (isEdit && !isAsOriginal(name)) edits.push(toText(name));
      return false;
    });
  }
  return edits;
}

import { createRequire } from "node:module";
import path from "node:path";

/** The file of an optional package: beside rauf, in `folder`, or among the global packages of `node`. */
export function findLibrary(
  name: string,
  { folder, node = process.execPath }: { folder?: string; node?: string },
): string | undefined {
  // A clone that `npm link` has put on PATH is not beside the global packages.
  const global = path.join(node, "../../lib/package.json");
  const inFolder = folder === undefined ? [] : [path.join(folder, "package.json")];
  for (const base of [import.meta.url, ...inFolder, global]) {
    try {
      return createRequire(base).resolve(name);
    } catch {
      // It is not in this place.
    }
  }
  return undefined;
}

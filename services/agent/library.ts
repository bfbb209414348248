import { createRequire } from "node:module";
import path from "node:path";

/** The file of an optional package, which is installed beside rauf, in this folder, or globally. */
export function findLibrary(name: string, cwd: string): string | undefined {
  // A clone that `npm link` has put on PATH is not beside the global packages.
  const global = path.join(process.execPath, "../../lib/package.json");
  for (const base of [import.meta.url, path.join(cwd, "package.json"), global]) {
    try {
      return createRequire(base).resolve(name);
    } catch {
      // It is not in this place.
    }
  }
  return undefined;
}

import { createRequire } from "node:module";
import path from "node:path";

/** The file of an optional package, which is installed beside rauf or in this folder. */
export function findLibrary(name: string, cwd: string): string | undefined {
  for (const base of [import.meta.url, path.join(cwd, "package.json")]) {
    try {
      return createRequire(base).resolve(name);
    } catch {
      // It is not in this place.
    }
  }
  return undefined;
}

import { safeName } from "../system/safe-name.ts";
import type { BacklogPaths } from "./paths.ts";

/** Keeps a rejected item's commit, whatever becomes of its branch. */
export function rejectedRefOf(paths: BacklogPaths, itemId: string): string {
  return `refs/rauf/${paths.key}/rejected/${safeName(itemId)}`;
}

import type { Checkout } from "../git/checkout.ts";
import { type Merged, mergeOnto } from "../git/merge.ts";
import { checkoutFiles } from "../store/checkout-files.ts";
import { readText, writeAtomic } from "../system/files.ts";

/** Two items that both add a note to `progress.md` do not conflict. */
const ATTRIBUTES = "**/.rauf/progress.md merge=union\n";

/** The tree that a commit's change makes of another commit. `base` is its parent. */
export function carryOnto(
  checkout: Checkout,
  change: { base: string; commit: string },
  onto: string,
): Promise<Merged> {
  const file = checkoutFiles(checkout).mergeAttributes;
  if (readText(file) !== ATTRIBUTES) writeAtomic(file, ATTRIBUTES);
  return mergeOnto(checkout.top, change, onto, file);
}

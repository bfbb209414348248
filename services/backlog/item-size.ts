import type { Item } from "../../schemas/backlog.ts";
import type { Finding } from "../../schemas/finding.ts";
import { oneLine } from "../../schemas/text.ts";
import { findingsError } from "./dependencies.ts";

/** An item goes into its agent's prompt whole, and this is about 250,000 tokens. */
export const ITEM_LIMIT_BYTES = 2 ** 20;

/** The unfinished items that are over the limit. Their backlog still opens, so they can be edited. */
export function sizeProblems(items: Item[]): Finding[] {
  return items.flatMap((item): Finding[] => {
    const bytes = item.status === "done" ? 0 : Buffer.byteLength(JSON.stringify(item));
    if (bytes <= ITEM_LIMIT_BYTES) return [];
    const id = oneLine(item.id.slice(0, 200), 100);
    const size = Math.ceil((bytes / 2 ** 20) * 10) / 10;
    const message = `Item ${id} has ${size} MB, and the limit is ${ITEM_LIMIT_BYTES / 2 ** 20} MB. Move the long text to a file, and name that in specReferences.`;
    return [{ severity: "error", code: "SCHEMA", message, itemId: id }];
  });
}

export function assertWithinLimit(items: Item[]): void {
  const findings = sizeProblems(items);
  if (findings.length > 0) throw findingsError("The backlog was not changed.", findings);
}

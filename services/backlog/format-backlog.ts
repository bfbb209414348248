import type { Backlog, Item } from "../../schemas/backlog.ts";
import { formatJson } from "../system/json-file.ts";

const NO_ITEMS = '\n  "items": []';
const COMMA = Buffer.from(",");
/** Items are never changed in place. */
const formatted = new WeakMap<Item, Buffer>();

/**
 * The bytes of `formatJson(backlog)`, in pieces. A run writes the whole file several times for each
 * item, and only the items that have changed are formatted again.
 */
export function formatBacklog(backlog: Backlog): Buffer[] {
  const frame = formatJson({ ...backlog, items: [] });
  if (backlog.items.length === 0) return [Buffer.from(frame)];
  const closing = frame.indexOf(NO_ITEMS) + NO_ITEMS.length - 1;
  const pieces: Buffer[] = [Buffer.from(frame.slice(0, closing))];
  for (const item of backlog.items) pieces.push(formatItem(item), COMMA);
  return pieces.with(-1, Buffer.from(`\n  ${frame.slice(closing)}`));
}

function formatItem(item: Item): Buffer {
  const known = formatted.get(item);
  if (known) return known;
  const bytes = Buffer.from(`\n${JSON.stringify(item, null, 2)}`.replaceAll("\n", "\n    "));
  formatted.set(item, bytes);
  return bytes;
}

import { commandFor } from "../../../services/store/paths.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemTable } from "./item-text.ts";

export default function list(
  { paths, status, type }: Args<typeof verbs.list>,
  out: Output,
): number {
  const all = new BacklogStore(paths).read().items;
  const items = all.filter(
    (item) => item.status === (status ?? item.status) && item.type === (type ?? item.type),
  );
  out.show(items, () => {
    if (items.length > 0) return itemTable(items, out.colors);
    if (all.length > 0) return "No item matches.";
    return `The backlog is empty. Add an item: ${commandFor(paths, "backlog add", "--title", "TEXT")}`;
  });
  return 0;
}

import { ITEM_STATUSES, ITEM_TYPES } from "../../../schemas/item-values.ts";
import { commandFor } from "../../../services/store/paths.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { itemTable } from "./item-text.ts";

export const backlogListCommand = defineCommand({
  name: "backlog list",
  describe: "List the items",
  target: "backlog",
  flags: {
    status: flag.choice("STATUS", "Only items with this status", ITEM_STATUSES),
    type: flag.choice("TYPE", "Only items of this type", ITEM_TYPES),
  },
  examples: { "rauf backlog list . --status blocked": "See what is stuck, and why" },
  worksOnWindows: true,
  handler({ store, paths, status, type }, out) {
    const all = store.read().items;
    const items = all.filter(
      (item) => item.status === (status ?? item.status) && item.type === (type ?? item.type),
    );
    out.show(items, () => {
      if (items.length > 0) return itemTable(items, out.colors);
      if (all.length > 0) return "No item matches.";
      return `The backlog is empty. Add an item: ${commandFor(paths, "backlog add", "--title", "TEXT")}`;
    });
  },
});

import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { confirm } from "../../terminal/confirm.ts";
import { itemName } from "./item-text.ts";

export const backlogDeleteCommand = defineCommand({
  name: "backlog delete",
  describe: "Delete an item that is not running and that no item depends on",
  target: "backlog",
  positionals: { id: { describe: "The item's id" } },
  flags: { yes: flag.yes },
  async handler(args, out) {
    const { deleteItem } = await import("../../../services/backlog/delete-item.ts");
    const { findItem } = await import("../../../services/backlog/transitions.ts");
    const name = itemName(findItem(args.store.read(), args.id));
    await confirm(`Delete ${name}?`, args);
    await deleteItem(args.store, args.id);
    out.report({ deleted: args.id }, () => `Deleted ${name}`);
  },
});

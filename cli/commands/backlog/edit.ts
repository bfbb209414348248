import { ITEM_STATUSES } from "../../../schemas/item-values.ts";
import { RaufError } from "../../../schemas/error.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { itemName } from "./item-text.ts";
import { ITEM_FLAGS, itemFields } from "./item-flags.ts";

export const backlogEditCommand = defineCommand({
  name: "backlog edit",
  describe: "Change an item",
  target: "backlog",
  positionals: { id: { describe: "The item's id" } },
  flags: {
    ...ITEM_FLAGS,
    ac: flag.repeated("TEXT", "An acceptance criterion of the list that replaces the old one"),
    status: flag.choice("STATUS", "The new status", ITEM_STATUSES),
    blockedReason: flag.text("TEXT", "Why the item is blocked"),
  },
  examples: { 'rauf backlog edit . 002 --priority 1 --depends-on ""': "Let an item go first" },
  async handler(args, out) {
    const { editItem } = await import("../../../services/backlog/edit-item.ts");
    const fields = {
      ...(await itemFields(args)),
      status: args.status,
      blockedReason: args.blockedReason,
    };
    if (Object.values(fields).every((value) => value === undefined)) {
      throw new RaufError(
        "USAGE_ERROR",
        "No flag says what to change. See: rauf backlog edit --help",
      );
    }
    const { store, id } = args;
    const item = await editItem(store, id, fields);
    out.report(item, () => `Changed ${itemName(item)}`);
  },
});

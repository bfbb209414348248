import { defineCommand } from "../../parser/command.ts";
import { itemName } from "./item-text.ts";
import { ITEM_FLAGS, itemFields } from "./item-flags.ts";

export const backlogAddCommand = defineCommand({
  name: "backlog add",
  describe: "Add an item, also during a run",
  target: "backlog",
  flags: {
    ...ITEM_FLAGS,
    title: { ...ITEM_FLAGS.title, demandOption: true },
    type: { ...ITEM_FLAGS.type, default: "feature" },
    priority: { ...ITEM_FLAGS.priority, default: 2 },
  },
  examples: {
    'rauf backlog add . --title "Add a --csv flag" --ac "The header row is quoted"':
      "Add an item with one acceptance criterion",
  },
  async handler(args, out) {
    const { addItems } = await import("../../../services/backlog/add-items.ts");
    const { provider, model, effort, ...fields } = await itemFields(args);
    const draft = {
      ...fields,
      title: args.title,
      provider: provider || undefined,
      model: model || undefined,
      effort: effort || undefined,
    };
    for (const item of await addItems(args.store, [draft])) {
      out.report(item, () => `Added ${itemName(item)}`);
    }
  },
});

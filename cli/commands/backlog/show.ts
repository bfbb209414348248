import { defineCommand } from "../../parser/command.ts";
import { itemDetails } from "./item-text.ts";

export const backlogShowCommand = defineCommand({
  name: "backlog show",
  describe: "Show one item in full",
  target: "backlog",
  positionals: { id: { describe: "The item's id" } },
  worksOnWindows: true,
  async handler({ store, id }, out) {
    const { findItem } = await import("../../../services/backlog/transitions.ts");
    const item = findItem(store.read(), id);
    out.show(item, () => itemDetails(item, out.colors));
  },
});

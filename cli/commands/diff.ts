import { oneLine } from "../../schemas/text.ts";
import { defineCommand } from "../parser/command.ts";

export const diffCommand = defineCommand({
  name: "diff",
  describe: "Show an item's change, its parked work, or the whole branch, without rauf's files",
  target: "backlog",
  positionals: { id: { describe: "The item's id (default: the whole branch)", optional: true } },
  examples: { "rauf diff 003": "Show what item 003 changed" },
  async handler({ store, id }, out) {
    const { readDiffs } = await import("../../services/morning/diff.ts");
    const { diffText } = await import("../view/diff-text.ts");
    const changes = await readDiffs(store, id);
    const nothing =
      id === undefined
        ? "No item has landed on this branch."
        : `Item ${oneLine(id)} has no commit here, and no parked work.`;
    out.show(
      { changes },
      () => changes.map((change) => diffText(change, out.colors)).join("\n\n") || nothing,
    );
  },
});

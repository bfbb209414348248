import { plain } from "../../schemas/text.ts";
import { commandFor } from "../../services/store/paths.ts";
import { defineCommand } from "../parser/command.ts";
import { itemName } from "./backlog/item-text.ts";

export const reworkCommand = defineCommand({
  name: "rework",
  describe: "Reopen an item, with feedback for its next agent",
  target: "backlog",
  positionals: {
    id: { describe: "The item's id" },
    feedback: { describe: "What is to change" },
  },
  examples: { "rauf rework 003 'Handle an empty list too'": "Have the next run amend item 003" },
  async handler({ store, paths, id, feedback }, out) {
    const { reworkItem } = await import("../../services/backlog/rework.ts");
    const { nextStep } = await import("./backlog/next-step.ts");
    const item = await reworkItem(store, id, feedback);
    const answer = commandFor(paths, "resume", "--answer", id, "your answer");
    out.report(item, () =>
      item.status === "pending"
        ? `Reopened ${itemName(item)}\n${nextStep(paths, "resume")}`
        : `Added the feedback to ${itemName(item)}\nIt still awaits your answer: ${plain(answer)}`,
    );
  },
});

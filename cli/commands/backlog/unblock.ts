import { oneLine } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";

export const backlogUnblockCommand = defineCommand({
  name: "backlog unblock",
  describe: "Return blocked items to pending",
  target: "backlog",
  positionals: { id: { describe: "The item's id (default: every blocked item)", optional: true } },
  async handler({ store, paths, id }, out) {
    const { unblockItems } = await import("../../../services/backlog/unblock.ts");
    const { nextStep } = await import("./next-step.ts");
    const result = await unblockItems(store, id);
    out.report(result, () =>
      result.unblockedCount === 0
        ? "No item is blocked."
        : `Unblocked ${oneLine(result.unblockedIds.join(", "))}.\n${nextStep(paths, "resume")}`,
    );
  },
});

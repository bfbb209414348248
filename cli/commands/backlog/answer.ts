import { oneLine } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";

export const backlogAnswerCommand = defineCommand({
  name: "backlog answer",
  describe: "Answer a blocked item and return it to pending, without starting a loop",
  target: "backlog",
  positionals: {
    id: { describe: "The item's id" },
    text: { describe: "The answer, for the item's next prompt" },
  },
  examples: { 'rauf backlog answer . 003 "Use Postgres"': "Answer the question of item 003" },
  async handler({ paths, id, text }, out) {
    const { sendControl } = await import("../../../services/run/send-control.ts");
    const { nextStep } = await import("./next-step.ts");
    await sendControl(paths, { type: "ANSWER", itemId: id, text });
    out.report(
      { answered: id, status: "pending" },
      () => `Answered ${oneLine(id)}.\n${nextStep(paths, "resume")}`,
    );
  },
});

import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import { RUN_FLAGS } from "../run/run-flags.ts";

export const resumeCommand = defineCommand({
  name: "resume",
  describe: "Continue a loop that stopped or crashed, with the flags that it had",
  target: "backlog",
  flags: { answer: flag.pairs("ID TEXT", "Answer an item's question first"), ...RUN_FLAGS },
  examples: { 'rauf resume --answer 003 "Use Postgres"': "Answer item 003 and continue" },
  async handler(args, out) {
    const { runOrResume } = await import("../run/run-or-resume.ts");
    const answers = args.answer?.map(([itemId, text]) => ({ itemId, text }));
    return runOrResume({ verb: "resume", answers }, args, out);
  },
});

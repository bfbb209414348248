import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { confirm } from "../../terminal/confirm.ts";
import { DESTINATION_FLAGS, parked } from "./flags.ts";

export const prOpenCommand = defineCommand({
  name: "pr open",
  describe: "Push the branch, and open or update its pull request",
  target: "backlog",
  isDefault: true,
  flags: {
    split: flag.toggle("One pull request for each independent group of items"),
    parked,
    ...DESTINATION_FLAGS,
    yes: flag.yes,
  },
  examples: {
    "rauf pr": "Propose the night's work",
    "rauf pr --split": "Propose it in parts that can be merged one by one",
  },
  async handler(args, out) {
    const { publish } = await import("../../../services/forge/publish.ts");
    const { publishedText, surroundings } = await import("./pr-text.ts");
    const published = await publish(args.store, {
      ...args,
      ...surroundings(out),
      confirm: (question) => confirm(question, args),
    });
    out.report(published, () => publishedText(published));
    return published.pullRequests.some(({ outcome }) => outcome === "held_back") ? 1 : 0;
  },
});

import type { LoopEvent } from "../../../schemas/events.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { AGENT_FLAGS, namedItems, ndjson } from "../../run/run-flags.ts";

export const loopReviewCommand = defineCommand({
  name: "loop review",
  describe: "Have an agent review the finished work and add items for what it finds",
  target: "backlog",
  flags: {
    items: flag.list("IDS", "The items to review, as a,b (default: all that are done)"),
    ...AGENT_FLAGS,
    ndjson,
  },
  async handler(args, out) {
    const { runForeground } = await import("../../run/run-foreground.ts");
    const { paths, items, agent, model, timeout } = args;
    let failed = false;
    const onEvent = ({ type }: LoopEvent) => {
      if (type === "review_failed" || type === "review_completed")
        failed = type === "review_failed";
    };
    const flags = { agent, model, timeout };
    const code = await runForeground(
      { paths, verb: "review", flags, reviewItems: namedItems(items), onEvent },
      out,
      { ndjson: args.ndjson },
    );
    return failed ? 1 : code;
  },
});

import { plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { confirm } from "../../terminal/confirm.ts";

export const backlogResetCommand = defineCommand({
  name: "backlog reset",
  describe: "Forget the last run and archive the done items",
  target: "backlog",
  flags: {
    clear: flag.toggle("Also archive the unfinished items, which empties the backlog"),
    yes: flag.yes,
  },
  async handler(args, out) {
    const { resetBacklog } = await import("../../../services/run/reset-backlog.ts");
    await confirm(`Forget the last run, and archive every ${args.clear ? "" : "done "}item?`, args);
    const result = await resetBacklog(args.store, { clear: args.clear ?? false });
    out.report(result, () => {
      const done = plural(result.sweptCount, "done item");
      const requeued = plural(result.requeuedCount + result.stalledResetCount, "item");
      return args.clear
        ? `Archived ${done} and ${plural(result.clearedCount, "unfinished item")}. The backlog is empty.`
        : `Archived ${done}, and returned ${requeued} to pending.`;
    });
  },
});

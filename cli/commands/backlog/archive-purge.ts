import { plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { confirm } from "../../terminal/confirm.ts";

export const backlogArchivePurgeCommand = defineCommand({
  name: "backlog archive purge",
  describe: "Delete archived items, all but their ids",
  target: "backlog",
  flags: { month: flag.word("YYYY-MM", "Only this month"), yes: flag.yes },
  async handler(args, out) {
    const { purgeArchives } = await import("../../../services/backlog/archive.ts");
    const { betweenRuns } = await import("../../../services/backlog/between-runs.ts");
    args.store.read();
    await confirm(`Delete the archived items of ${args.month ?? "every month"}?`, args);
    const result = await betweenRuns(args.store, () => purgeArchives(args.store, args.month));
    out.report(result, () => `Deleted ${plural(result.purgedCount, "archived item")}.`);
    return 0;
  },
});

import { plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { confirm } from "../../terminal/confirm.ts";

export const backlogSweepCommand = defineCommand({
  name: "backlog sweep",
  describe: "Move done items to the archive",
  target: "backlog",
  flags: {
    minAgeDays: flag.integer("N", "Only items done at least this many days ago", { min: 0 }),
    dryRun: flag.toggle("Count the items, and move none"),
    yes: flag.yes,
  },
  async handler(args, out) {
    const { betweenRuns } = await import("../../../services/backlog/between-runs.ts");
    const { sweepBacklog } = await import("../../../services/backlog/sweep.ts");
    const { store, minAgeDays, dryRun } = args;
    let result = await sweepBacklog(store, { minAgeDays, dryRun: true });
    if (!dryRun && result.archivedCount > 0) {
      await confirm(`Move ${plural(result.archivedCount, "done item")} to the archive?`, args);
      result = await betweenRuns(store, () => sweepBacklog(store, { minAgeDays }));
    }
    const { archivedCount, archivedMonths } = result;
    out.report(result, () =>
      archivedCount === 0
        ? "There is nothing to archive."
        : `${dryRun ? "Would archive" : "Archived"} ${plural(archivedCount, "item")} under ${archivedMonths.join(", ")}.`,
    );
  },
});

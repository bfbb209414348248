import { plural } from "../../../schemas/text.ts";
import { betweenRuns } from "../../../services/backlog/between-runs.ts";
import { sweepBacklog } from "../../../services/backlog/sweep.ts";
import { confirm } from "../../frame/confirm.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";

export default async function sweep(args: Args<typeof verbs.sweep>, out: Output): Promise<number> {
  const { minAgeDays, dryRun } = args;
  const store = new BacklogStore(args.paths);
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
  return 0;
}

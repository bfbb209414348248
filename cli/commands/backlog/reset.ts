import { plural } from "../../../schemas/text.ts";
import { resetBacklog } from "../../../services/run/reset-backlog.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import { confirm } from "../../frame/confirm.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";

export default async function reset(args: Args<typeof verbs.reset>, out: Output): Promise<number> {
  await confirm(`Forget the last run, and archive every ${args.clear ? "" : "done "}item?`, args);
  const result = await resetBacklog(new BacklogStore(args.paths), args);
  out.report(result, () => {
    const done = plural(result.sweptCount, "done item");
    const requeued = plural(result.requeuedCount + result.stalledResetCount, "item");
    return args.clear
      ? `Archived ${done} and ${plural(result.clearedCount, "unfinished item")}. The backlog is empty.`
      : `Archived ${done}, and returned ${requeued} to pending.`;
  });
  return 0;
}

import { plural } from "../../../schemas/text.ts";
import { purgeArchives } from "../../../services/backlog/archive.ts";
import { betweenRuns } from "../../../services/backlog/between-runs.ts";
import { confirm } from "../../frame/confirm.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";

export default async function archivePurge(
  args: Args<typeof verbs.archivePurge>,
  out: Output,
): Promise<number> {
  const store = new BacklogStore(args.paths);
  store.read();
  await confirm(`Delete the archived items of ${args.month ?? "every month"}?`, args);
  const result = await betweenRuns(store, () => purgeArchives(store, args.month));
  out.report(result, () => `Deleted ${plural(result.purgedCount, "archived item")}.`);
  return 0;
}

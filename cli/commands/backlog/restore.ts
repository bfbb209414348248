import { plural } from "../../../schemas/text.ts";
import { readBackup } from "../../../services/backlog/backup.ts";
import { betweenRuns } from "../../../services/backlog/between-runs.ts";
import { confirm } from "../../frame/confirm.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";

export default async function restore(
  args: Args<typeof verbs.restore>,
  out: Output,
): Promise<number> {
  const { paths } = args;
  const store = new BacklogStore(paths);
  const size = plural(readBackup(paths).items.length, "item");
  await confirm(`Replace the backlog with its backup of ${size}?`, args);
  await betweenRuns(store, () => store.replace(readBackup(paths)));
  out.report(
    { restored: true, path: paths.backlog },
    () => `Restored ${paths.backlog} (${size}). What it replaced is now the .bak.`,
  );
  return 0;
}

import { plural } from "../../../schemas/text.ts";
import { archiveMonths, readArchive } from "../../../services/backlog/archive.ts";
import { table } from "../../frame/table.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";

export default function archiveList(
  { paths }: Args<typeof verbs.archiveList>,
  out: Output,
): number {
  const months = archiveMonths(paths).map((month) => ({
    month,
    count: readArchive(paths, month).items.length,
  }));
  const rows = months.map(({ month, count }) => [month, plural(count, "item")]);
  out.show(months, () => table(rows) || "The archive is empty.");
  return 0;
}

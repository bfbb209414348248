import { plural } from "../../../schemas/text.ts";
import { readEntries } from "../../../services/backlog/import/drafts-from-file.ts";
import { importEntries } from "../../../services/backlog/import/import-entries.ts";
import { BacklogStore } from "../../../services/backlog/store.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/backlog.ts";
import { itemTable } from "./item-text.ts";
import { nextStep } from "./next-step.ts";

export default async function importFile(
  args: Args<typeof verbs.importFile>,
  out: Output,
): Promise<number> {
  const { paths, file, dryRun } = args;
  const result = await importEntries(new BacklogStore(paths), readEntries(file), { dryRun });
  const { items, addedCount, finishedCount, knownCount } = result;
  out.report(result, () =>
    [
      items.length > 0 && `${itemTable(items, out.colors)}\n`,
      `${dryRun ? "Would add" : "Added"} ${plural(items.length, "item")}.`,
      finishedCount > 0 && `Left out ${finishedCount} that the file marks as finished.`,
      knownCount > 0 && `Left out ${knownCount} that an earlier import has added.`,
      addedCount > 0 && nextStep(paths, "loop run"),
    ]
      .filter(Boolean)
      .join("\n"),
  );
  return 0;
}

import { plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { itemTable } from "./item-text.ts";

export const backlogImportCommand = defineCommand({
  name: "backlog import",
  describe: "Add the items of a Markdown checklist, a prd.json or a list of GitHub issues",
  target: "backlog",
  positionals: { file: { describe: "The file, or - for standard input" } },
  flags: { dryRun: flag.toggle("Show the items, and add none") },
  examples: {
    "rauf backlog import TODO.md": "Add every unchecked box",
    "gh issue list --json number,title,body,labels | rauf backlog import -": "Add the open issues",
  },
  async handler(args, out) {
    const { readEntries } = await import("../../../services/backlog/import/drafts-from-file.ts");
    const { importEntries } = await import("../../../services/backlog/import/import-entries.ts");
    const { nextStep } = await import("./next-step.ts");
    const { store, paths, file, dryRun } = args;
    const result = await importEntries(store, readEntries(file), { dryRun });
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
  },
});

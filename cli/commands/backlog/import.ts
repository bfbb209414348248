import { RaufError } from "../../../schemas/error.ts";
import { oneLine, plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { DESTINATION_FLAGS } from "../pr/flags.ts";
import { itemTable } from "./item-text.ts";

export const backlogImportCommand = defineCommand({
  name: "backlog import",
  describe: "Add the open tasks of a plan, a task file or a list of GitHub issues",
  target: "backlog",
  positionals: { file: { describe: "The file, or - for standard input", optional: true } },
  flags: {
    issues: flag.word(
      "LABEL",
      "Instead of a file, the open issues with this label in the remote's tracker",
    ),
    remote: DESTINATION_FLAGS.remote,
    tag: flag.word("NAME", "The tag to read, in a Task Master file that has several"),
    independent: flag.toggle("Do not make each task wait for those before it"),
    dryRun: flag.toggle("Show the items, and add none"),
  },
  examples: {
    "rauf backlog import TODO.md": "Add every unchecked box",
    "rauf backlog import specs/001-login/tasks.md": "Add a plan, in its order",
    "rauf backlog import --issues rauf": "Add the open issues that have the label rauf",
  },
  async handler(args, out) {
    const { describeLeftOut, importEntries, importIssues } =
      await import("../../../services/backlog/import/import-entries.ts");
    const { nextStep } = await import("./next-step.ts");
    const { readEntries } = await import("../../../services/backlog/import/read-entries.ts");
    const { readTracker } = await import("../../../services/forge/issues.ts");
    const { surroundings } = await import("../pr/pr-text.ts");
    const { store, paths, file, issues: label, remote, tag, dryRun } = args;
    if ((file === undefined) === (label === undefined)) {
      throw new RaufError(
        "USAGE_ERROR",
        "Give either a file or --issues LABEL.\nSee: rauf backlog import --help",
      );
    }
    const issues = label ? await readTracker(paths, label, { remote, ...surroundings(out) }) : [];
    const result =
      file === undefined
        ? await importIssues(store, issues, args)
        : await importEntries(store, readEntries(file, { tag }), args);
    const { items, addedCount, finishedCount, knownCount, leftOut, warnings } = result;
    out.report(result, () =>
      [
        items.length > 0 && `${itemTable(items, out.colors)}\n`,
        `${dryRun ? "Would add" : "Added"} ${plural(items.length, "item")}.`,
        finishedCount > 0 && `Left out ${finishedCount} that the file marks as finished.`,
        knownCount > 0 && `Left out ${knownCount} that an earlier import has added.`,
        ...leftOut.map(describeLeftOut),
        ...warnings.map((warning) => `${out.colors.yellow("Warning:")} ${oneLine(warning)}`),
        addedCount > 0 && nextStep(paths, "loop run"),
      ]
        .filter(Boolean)
        .join("\n"),
    );
  },
});

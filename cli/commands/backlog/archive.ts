import { plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { confirm } from "../../terminal/confirm.ts";
import { table } from "../../terminal/table.ts";
import { itemTable } from "./item-text.ts";

export const archiveCommands = [
  defineCommand({
    name: "backlog archive list",
    describe: "List the archive's months",
    target: "backlog",
    async handler({ paths }, out) {
      const { archiveMonths, readArchive } = await import("../../../services/backlog/archive.ts");
      const months = archiveMonths(paths).map((month) => ({
        month,
        count: readArchive(paths, month).items.length,
      }));
      const rows = months.map(({ month, count }) => [month, plural(count, "item")]);
      out.show(months, () => table(rows) || "The archive is empty.");
    },
  }),

  defineCommand({
    name: "backlog archive view",
    describe: "List the items that were archived for one month",
    target: "backlog",
    positionals: { month: { describe: "The month, as YYYY-MM" } },
    async handler(args, out) {
      const { readArchive } = await import("../../../services/backlog/archive.ts");
      const archive = readArchive(args.paths, args.month);
      out.show(archive, () => itemTable(archive.items, out.colors));
    },
  }),

  defineCommand({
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
    },
  }),
];

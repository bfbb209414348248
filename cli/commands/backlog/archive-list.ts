import { plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import { table } from "../../terminal/table.ts";

export const backlogArchiveListCommand = defineCommand({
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
    return 0;
  },
});

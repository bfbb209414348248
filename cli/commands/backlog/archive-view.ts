import { defineCommand } from "../../parser/command.ts";
import { itemTable } from "./item-text.ts";

export const backlogArchiveViewCommand = defineCommand({
  name: "backlog archive view",
  describe: "List the items that were archived for one month",
  target: "backlog",
  positionals: { month: { describe: "The month, as YYYY-MM" } },
  async handler(args, out) {
    const { readArchive } = await import("../../../services/backlog/archive.ts");
    const archive = readArchive(args.paths, args.month);
    out.show(archive, () => itemTable(archive.items, out.colors));
    return 0;
  },
});

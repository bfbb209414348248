import { plural } from "../../../schemas/text.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { confirm } from "../../terminal/confirm.ts";

export const backlogRestoreCommand = defineCommand({
  name: "backlog restore",
  describe: "Swap the backlog with its .bak, which undoes rauf's last write",
  target: "backlog",
  flags: { yes: flag.yes },
  async handler(args, out) {
    const { betweenRuns } = await import("../../../services/backlog/between-runs.ts");
    const { store, paths } = args;
    const size = plural(store.readBackup().items.length, "item");
    await confirm(`Replace the backlog with its backup of ${size}?`, args);
    await betweenRuns(store, () => store.replace(store.readBackup()));
    out.report(
      { restored: true, path: paths.backlog },
      () => `Restored ${paths.backlog} (${size}). What it replaced is now the .bak.`,
    );
  },
});

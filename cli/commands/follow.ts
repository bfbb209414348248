import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";

export const followCommand = defineCommand({
  name: "follow",
  describe: "Show the run from its start, and live until it ends",
  target: "backlog",
  flags: { verbose: flag.toggle("Show each agent start, tool call and verify too") },
  async handler({ store, paths, verbose }, out) {
    const { branchStatus } = await import("../../services/report/branch-status.ts");
    const { firstRecord } = await import("../../services/events/event-log.ts");
    const { statusText } = await import("../view/status-text.ts");
    const { streamRun, watchRun } = await import("../view/watch-run.ts");
    const { status, items = [] } = firstRecord(paths.eventsLog) ? {} : await branchStatus(store);
    if (status && !status.lock.alive) {
      if (!out.json)
        out.print(`There is no run to follow.\n${statusText(paths, status, items, out.colors)}`);
    } else {
      await (out.json ? streamRun(paths, out) : watchRun(paths, out, verbose));
    }
  },
});

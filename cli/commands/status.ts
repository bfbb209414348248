import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import type { Look } from "../view/looks.ts";

export const statusCommand = defineCommand({
  name: "status",
  describe: "Show the loop's state. The exit code tells it too",
  target: "backlog",
  flags: {
    follow: { ...flag.toggle("Keep showing it until the run ends"), alias: "f" },
    interval: {
      ...flag.positive("SECONDS", "The time between looks", { max: 86_400 }),
      default: 2,
    },
    all: flag.toggle("List the live loops of this machine instead"),
  },
  async handler(args, out) {
    const { branchStatus } = await import("../../services/report/branch-status.ts");
    const { exitCodeOf } = await import("../../services/report/exit-code.ts");
    const { showLooks } = await import("../view/looks.ts");
    const { store, paths } = args;
    const intervalMs = args.follow ? args.interval * 1000 : undefined;
    if (args.all) {
      const { lookAtAllLoops } = await import("../view/all-loops.ts");
      return showLooks(() => lookAtAllLoops(out.colors), out, intervalMs);
    }
    // Scripts poll with --json, which needs none of the code behind the text.
    const view = out.json ? undefined : await import("../view/status-text.ts");
    const look = async (): Promise<Look> => {
      const { status: value, items } = await branchStatus(store);
      const { loopState, iteration, currentItem, activeItems, backlogSummary, health } = value;
      return {
        value,
        text: () => view?.statusText(paths, value, items, out.colors) ?? "",
        news: [
          loopState,
          iteration,
          currentItem,
          activeItems,
          backlogSummary,
          health?.stuckWarning,
        ],
        live: value.lock.alive,
        exitCode: exitCodeOf(value),
      };
    };
    return showLooks(look, out, intervalMs);
  },
});

import { RaufError } from "../../../schemas/error.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";
import { RUN_FLAGS } from "../../run/run-flags.ts";
import { DESTINATION_FLAGS, parked } from "./flags.ts";

const { iterations, maxCost, maxTokens, until, agent, model, parallel, sandbox } = RUN_FLAGS;

const WATCH_FLAGS = {
  interval: flag.positive("SECONDS", "The time between two looks at the forge (default: 30)", {
    max: 3600,
  }),
  wait: flag.positive("MINUTES", "How long to wait for the checks of one push (default: 120)"),
  parked,
  ...{ iterations, maxCost, maxTokens, until, agent, model, parallel, sandbox },
};

export const prSyncCommand = defineCommand({
  name: "pr sync",
  describe: "Turn the pull request's review comments and failed checks into work",
  target: "backlog",
  flags: {
    ...DESTINATION_FLAGS,
    watch: flag.toggle(
      "Run, push and sync until the pull request is green. The flags below need this one",
    ),
    ...WATCH_FLAGS,
  },
  examples: {
    "rauf pr sync": "Add the work that the review asks for",
    "rauf pr sync --watch --max-cost 5": "Also do it and push it, for at most $5",
  },
  async handler(args, out) {
    const { surroundings, syncedText } = await import("./pr-text.ts");
    const destination = { remote: args.remote, base: args.base, ...surroundings(out) };
    if (args.watch) {
      const { runFlagsSchema } = await import("../../../schemas/run-options.ts");
      const { watchCommand } = await import("./watch.ts");
      const times = {
        intervalMs: (args.interval ?? 30) * 1000,
        patienceMs: (args.wait ?? 120) * 60_000,
      };
      return watchCommand(
        args.store,
        { ...destination, ...times, parked: args.parked, flags: runFlagsSchema.parse(args) },
        out,
      );
    }
    if (Object.entries(args).some(([name, value]) => name in WATCH_FLAGS && value !== undefined)) {
      throw new RaufError(
        "USAGE_ERROR",
        "Without --watch, pr sync starts no run, and takes only --remote and --base. Add --watch.",
      );
    }
    const { sync } = await import("../../../services/forge/sync/sync.ts");
    const synced = await sync(args.store, destination);
    out.report(synced, () => syncedText(synced, args.paths));
    return 0;
  },
});

import { defineCommand } from "../../parser/command.ts";
import { RUN_FLAGS } from "../../run/run-flags.ts";

export const loopRunCommand = defineCommand({
  name: "loop run",
  describe: "Work through the backlog",
  target: "backlog",
  flags: RUN_FLAGS,
  examples: {
    "rauf loop run": "Run the backlog of this folder",
    "rauf loop run --parallel 4 --detached": "Run four agents at once, in the background",
    "rauf loop run --dry-run": "Show the order, and what more agents would gain",
  },
  async handler(args, out) {
    const { runOrResume } = await import("../../run/run-or-resume.ts");
    return runOrResume({ verb: "run" }, args, out);
  },
});

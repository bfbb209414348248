import { RaufError } from "../../../schemas/error.ts";
import { commandFor } from "../../../services/store/paths.ts";
import { defineCommand } from "../../parser/command.ts";
import * as flag from "../../parser/flag.ts";

export const loopStopCommand = defineCommand({
  name: "loop stop",
  describe: "Stop the loop once its running items have finished",
  target: "backlog",
  flags: { now: flag.toggle("End the agents now, and park their edits") },
  async handler({ paths, now = false }, out) {
    const { sendControl } = await import("../../../services/run/send-control.ts");
    const { live } = await sendControl(paths, { type: "CANCEL", now });
    if (!live) {
      throw new RaufError(
        "NOT_FOUND",
        "No loop is running on this backlog. See those that are: rauf status --all",
      );
    }
    out.report({ data: { stopped: true, projectPath: paths.projectPath } }, () =>
      now
        ? `The loop is stopping now, and parks unfinished edits. Continue it: ${commandFor(paths, "resume")}`
        : `The loop stops once its running items have finished. End them now: ${commandFor(paths, "loop stop", "--now")}`,
    );
  },
});

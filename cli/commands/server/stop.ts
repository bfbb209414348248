import { defineCommand } from "../../parser/command.ts";

export const serverStopCommand = defineCommand({
  name: "server stop",
  describe: "Stop the dashboard. Loops go on",
  async handler(_args, out) {
    const { stopDashboard } = await import("../../../services/server/dashboard-record.ts");
    const pid = await stopDashboard();
    out.report({ stopped: pid !== undefined, pid }, () =>
      pid === undefined ? "The dashboard was not running." : "Stopped the dashboard. Loops go on.",
    );
    return 0;
  },
});

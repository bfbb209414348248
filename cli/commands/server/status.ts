import { defineCommand } from "../../parser/command.ts";
import { describeDashboard } from "./serving.ts";

export const serverStatusCommand = defineCommand({
  name: "server status",
  describe: "Show whether the dashboard runs, and its address",
  async handler(_args, out) {
    const { findDashboard } = await import("../../../services/server/dashboard-record.ts");
    const dashboard = findDashboard();
    out.show({ running: dashboard !== undefined, ...dashboard }, () =>
      dashboard
        ? describeDashboard(dashboard)
        : "The dashboard is not running. Start it: rauf server start",
    );
    return 0;
  },
});

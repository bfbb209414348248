import { RaufError } from "../../schemas/error.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";
import type { Output } from "../terminal/output.ts";
import { announce, describeDashboard, interruption, portFlag } from "./serving.ts";

export const serverCommands = [
  defineCommand({
    name: "server start",
    describe: "Start the dashboard, and print its address",
    isDefault: true,
    flags: {
      port: portFlag("The port to listen on, or 0 for any free one (default: the config's, 5173)"),
      foreground: flag.toggle("Stay in this terminal until Ctrl-C"),
    },
    examples: {
      "rauf server start --root ~/code": "Show the projects in ~/code, and every live loop",
    },
    async handler(args, out) {
      const { spawnDetached } = await import("../../services/process/spawn-detached.ts");
      const { dashboardSchema, findDashboard } =
        await import("../../services/server/dashboard-record.ts");
      const { projectsRoot } = await import("../../services/report/projects.ts");
      const root = projectsRoot(args.root);
      if (args.foreground) return serve(root, args.port, out);

      const running = findDashboard();
      if (
        running &&
        ((args.port || running.port) !== running.port || (args.root && root !== running.root))
      ) {
        throw new RaufError(
          "CONFLICT",
          `The dashboard is already running on port ${running.port}, for ${running.root}. Stop it first: rauf server stop`,
        );
      }
      const port = args.port === undefined ? [] : ["--port", String(args.port)];
      const command = ["server", "start", "--foreground", "--root", root, ...port];
      const dashboard = running ?? (await spawnDetached(command, dashboardSchema));
      announce(out, { running: true, ...dashboard }, describeDashboard(dashboard));
      out.say(`${running ? "It was already running. " : ""}Stop it with: rauf server stop`);
      return 0;
    },
  }),

  defineCommand({
    name: "server stop",
    describe: "Stop the dashboard. Loops go on",
    async handler(_args, out) {
      const { stopDashboard } = await import("../../services/server/dashboard-record.ts");
      const pid = await stopDashboard();
      out.report({ stopped: pid !== undefined, pid }, () =>
        pid === undefined
          ? "The dashboard was not running."
          : "Stopped the dashboard. Loops go on.",
      );
    },
  }),

  defineCommand({
    name: "server status",
    describe: "Show whether the dashboard runs, and its address",
    async handler(_args, out) {
      const { findDashboard } = await import("../../services/server/dashboard-record.ts");
      const dashboard = findDashboard();
      out.show({ running: dashboard !== undefined, ...dashboard }, () =>
        dashboard
          ? describeDashboard(dashboard)
          : "The dashboard is not running. Start it: rauf server start",
      );
    },
  }),
];

async function serve(root: string, port: number | undefined, out: Output): Promise<number> {
  const interrupted = interruption();
  const { serveDashboard } = await import("../../services/server/serve-dashboard.ts");
  const server = await serveDashboard(root, port);
  announce(out, { running: true, ...server.dashboard }, describeDashboard(server.dashboard));
  await interrupted;
  await server.close();
  return 0;
}

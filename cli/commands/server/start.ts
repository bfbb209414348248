import { RaufError } from "../../../schemas/error.ts";
import { spawnDetached } from "../../../services/process/spawn-detached.ts";
import { dashboardSchema, findDashboard } from "../../../services/server/dashboard-record.ts";
import { projectsRoot } from "../../../services/report/projects.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/server.ts";
import { announce, describeDashboard, interruption } from "./serving.ts";

export default async function start(args: Args<typeof verbs.start>, out: Output): Promise<number> {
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
}

async function serve(root: string, port: number | undefined, out: Output): Promise<number> {
  const interrupted = interruption();
  const { serveDashboard } = await import("../../../services/server/serve-dashboard.ts");
  const server = await serveDashboard(root, port);
  announce(out, { running: true, ...server.dashboard }, describeDashboard(server.dashboard));
  await interrupted;
  await server.close();
  return 0;
}

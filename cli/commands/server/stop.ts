import { stopDashboard } from "../../../services/server/dashboard-record.ts";
import type { Output } from "../../frame/output.ts";

export default async function stop(_args: unknown, out: Output): Promise<number> {
  const pid = await stopDashboard();
  out.report({ stopped: pid !== undefined, pid }, () =>
    pid === undefined ? "The dashboard was not running." : "Stopped the dashboard. Loops go on.",
  );
  return 0;
}

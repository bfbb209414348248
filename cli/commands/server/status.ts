import { findDashboard } from "../../../services/server/dashboard-record.ts";
import type { Output } from "../../frame/output.ts";
import { describeDashboard } from "./serving.ts";

export default function status(_args: unknown, out: Output): number {
  const dashboard = findDashboard();
  out.show({ running: dashboard !== undefined, ...dashboard }, () =>
    dashboard
      ? describeDashboard(dashboard)
      : "The dashboard is not running. Start it: rauf server start",
  );
  return 0;
}

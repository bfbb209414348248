import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { isAlive } from "../process/process-table.ts";
import { dashboardFiles } from "../store/home-files.ts";
import { readLock } from "../process/file-lock.ts";
import { remove } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";

const STOP_PATIENCE_MS = 5000;

export const dashboardSchema = z.object({
  pid: z.int(),
  port: z.int(),
  url: z.string(),
  root: z.string(),
  startedAt: z.string(),
});

export type Dashboard = z.infer<typeof dashboardSchema>;

export function findDashboard(): Dashboard | undefined {
  const { record, lock } = dashboardFiles();
  const holder = readLock(lock);
  const dashboard = holder && isAlive(holder) ? readOwnJson(record, dashboardSchema) : undefined;
  return dashboard?.pid === holder?.pid ? dashboard : undefined;
}

/** Ends the dashboard's process, and no loop. Gives its pid, if there was one. */
export async function stopDashboard(): Promise<number | undefined> {
  const { record, lock } = dashboardFiles();
  const holder = readLock(lock);
  if (!holder || !isAlive(holder)) return undefined;
  process.kill(holder.pid, "SIGTERM");
  for (const began = Date.now(); isAlive(holder); await delay(10)) {
    if (Date.now() - began < STOP_PATIENCE_MS) continue;
    process.kill(holder.pid, "SIGKILL");
    remove(record);
    break;
  }
  return holder.pid;
}

import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import { isAlive } from "../process/process-table.ts";
import { userDirectory } from "../store/paths.ts";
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

/** The record holds the token, so only its owner may read it. The lock says who is alive. */
export function dashboardFiles() {
  const inHome = (name: string) => path.join(userDirectory(), name);
  return { record: inHome("server.json"), lock: inHome("server.lock") };
}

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

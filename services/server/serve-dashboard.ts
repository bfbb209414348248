import { page } from "rauf:page";
import { RaufError } from "../../schemas/error.ts";
import { effectiveConfig } from "../store/edit-config.ts";
import { tryLock, unlock } from "../process/file-lock.ts";
import { remove, writeAtomic } from "../system/files.ts";
import { formatJson } from "../system/json-file.ts";
import type { Dashboard } from "./dashboard-record.ts";
import { dashboardFiles } from "../store/home-files.ts";
import { KnownProjects } from "./known-projects.ts";
import { listen } from "./listen.ts";

/** Serves the user's one dashboard from this process. */
export async function serveDashboard(
  root: string,
  wantedPort = effectiveConfig().port ?? 0,
): Promise<{ dashboard: Dashboard; close(): Promise<void> }> {
  const { record, lock } = dashboardFiles();
  const holder = tryLock(lock);
  if (holder) {
    throw new RaufError(
      "LOCK_CONFLICT",
      `The dashboard is already running (pid ${holder.pid}). See its address: rauf server status`,
    );
  }
  // Commands in messages name the current folder ".", which would mean nothing on a page.
  process.chdir("/");
  const server = await listen(new KnownProjects({ root }), page, wantedPort);
  const { port, url } = server;
  const dashboard = { pid: process.pid, port, url, root, startedAt: new Date().toISOString() };
  writeAtomic(record, formatJson(dashboard), { mode: 0o600 });
  return {
    dashboard,
    async close() {
      await server.close();
      remove(record);
      unlock(lock);
    },
  };
}

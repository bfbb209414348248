import { page } from "rauf:page";
import type { BacklogPaths } from "../store/paths.ts";
import { deriveStatus } from "../report/derive-status.ts";
import { KnownProjects, placeOf } from "./known-projects.ts";
import { listen } from "./listen.ts";
import { LiveDetails } from "./live-details.ts";

/**
 * Serves the page for one project, opened at the statecharts of this backlog. `inspect` is for a
 * loop that runs in this process. Without it, the page shows what the event log holds.
 */
export async function serveInspector(paths: BacklogPaths, port = 0) {
  // Where there is no backlog, this throws the error that says what to do.
  deriveStatus(paths);
  const place = placeOf(paths.projectPath, paths.root);
  const projects = new KnownProjects({ paths });
  const details = new LiveDetails();
  projects.open(place).details = details;
  const server = await listen(projects, page, port);
  return { url: server.url, inspect: details.observer, close: () => server.close() };
}

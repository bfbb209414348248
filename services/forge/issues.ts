import { RaufError } from "../../schemas/error.ts";
import type { BacklogPaths } from "../store/paths.ts";
import type { Issue } from "../backlog/import/github-issues.ts";
import { type Destination, openRemote, requireForge } from "./remote.ts";

/** All open issues with the label, from the tracker of the project's remote. */
export async function readTracker(
  paths: BacklogPaths,
  label: string,
  destination: Destination,
): Promise<Issue[]> {
  if (label.includes(",")) {
    throw new RaufError(
      "USAGE_ERROR",
      "--issues takes one label, with no comma. Import each label by itself.",
    );
  }
  const remote = await openRemote(paths, destination);
  const issues = await requireForge(remote).issues(label);
  if (issues.length === 0) remote.notify(`No open issue has the label ${label}.`);
  return issues;
}

import path from "node:path";
import * as z from "zod";
import type { BacklogPaths } from "./paths.ts";

/** Names a backlog in a record of its checkout. The folders are relative to that. */
export const backlogNameSchema = z.object({
  key: z.string(),
  project: z.string(),
  root: z.string(),
});

export function backlogNameOf(paths: BacklogPaths): z.infer<typeof backlogNameSchema> {
  return {
    key: paths.key,
    project: nameIn(paths, paths.projectPath),
    root: nameIn(paths, paths.root),
  };
}

/** The files and folders that are rauf's and not the project's, as git names them. */
export function ownPaths(paths: BacklogPaths) {
  const nameOf = (file: string) => nameIn(paths, file);
  const folders = [...new Set([paths.stateDir, path.join(paths.projectPath, ".rauf")])];
  const backlog = nameOf(paths.backlog);
  return {
    backlog,
    progress: nameOf(paths.progress),
    /** A folder ends in a slash. */
    all: [backlog, nameOf(paths.marker), ...folders.map((folder) => `${nameOf(folder)}/`)],
  };
}

function nameIn({ checkout, projectPath }: BacklogPaths, file: string): string {
  return path.relative(checkout?.top ?? projectPath, file);
}

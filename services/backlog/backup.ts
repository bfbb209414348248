import { type Backlog, backlogSchema } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { readJsonFile } from "../system/json-file.ts";

/** The backlog as it was before rauf last wrote it. */
export function readBackup(paths: BacklogPaths): Backlog {
  const backup = readJsonFile(paths.backup, backlogSchema);
  if (backup) return backup;
  throw new RaufError(
    "FILE_NOT_FOUND",
    `There is no ${paths.backup}, because rauf has not changed this backlog yet. Look for an earlier version with git log.`,
  );
}

import { RaufError } from "../../schemas/error.ts";
import { commandFor } from "../store/paths.ts";
import { acquireRunLock, inspectLock } from "../store/run-lock.ts";
import type { BacklogStore } from "./store.ts";

/**
 * Runs `task` while no run can, and refuses if one is live or has crashed. A run needs its done
 * items to recover and to review.
 */
export async function betweenRuns<T>(store: BacklogStore, task: () => Promise<T>): Promise<T> {
  assertNoCrash(store);
  const lock = acquireRunLock(store.paths);
  try {
    return await task();
  } finally {
    lock.release();
  }
}

export function assertNoCrash(store: BacklogStore): void {
  const { paths } = store;
  if (store.isGuarded() && !inspectLock(paths).alive) {
    throw new RaufError(
      "CONFLICT",
      `The last run of this backlog has crashed.\nContinue it: ${commandFor(paths, "resume")}\nOr clear it: ${commandFor(paths, "reset")}`,
    );
  }
}

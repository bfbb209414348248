import { type BacklogPaths, commandFor } from "../../../services/store/paths.ts";
import { inspectLock } from "../../../services/store/run-lock.ts";

/** What gets newly pending items worked on. */
export function nextStep(paths: BacklogPaths, verb: "loop run" | "resume"): string {
  return inspectLock(paths).alive
    ? "The running loop will take it from here."
    : `Next: ${commandFor(paths, verb)}`;
}

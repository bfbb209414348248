// A request to a live loop is a file under the git directory. The runner deletes it to say that the
// event has been taken in and written down.
import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type ControlEvent, controlEventSchema } from "../../schemas/control.ts";
import { RaufError } from "../../schemas/error.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { inspectLock } from "../store/run-lock.ts";
import { listDirectory, remove, timeName, writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";

const PATIENCE_MS = 30_000;
let sent = 0;

/** Returns whether a live loop has taken the event. */
export async function post(paths: BacklogPaths, event: ControlEvent): Promise<boolean> {
  const { alive, pid } = inspectLock(paths);
  if (!alive) return false;
  const file = path.join(paths.inbox, `${pid}-${timeName()}-${process.pid}-${++sent}.json`);
  writeAtomic(file, JSON.stringify(event), { sync: false });
  for (const deadline = Date.now() + PATIENCE_MS; ; await delay(10)) {
    const stillRuns = inspectLock(paths).alive;
    if (!existsSync(file)) return true;
    if (stillRuns && Date.now() < deadline) continue;
    remove(file);
    if (!stillRuns) return false;
    throw new RaufError(
      "LOCK_CONFLICT",
      `The loop (pid ${pid}) does not answer. To end it, run: kill ${pid}`,
    );
  }
}

/** Hands over what has been sent to this process, and the `CANCEL` file. */
export function collect(paths: BacklogPaths, deliver: (event: ControlEvent) => void): void {
  for (const name of listDirectory(paths.inbox).toSorted()) {
    if (!name.endsWith(".json")) continue;
    const file = path.join(paths.inbox, name);
    const event = name.startsWith(`${process.pid}-`) && readOwnJson(file, controlEventSchema);
    if (event) deliver(event);
    remove(file);
  }
  if (!existsSync(paths.cancel)) return;
  deliver({ type: "CANCEL", now: false });
  remove(paths.cancel);
}

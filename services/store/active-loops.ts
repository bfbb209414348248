import { createHash } from "node:crypto";
import path from "node:path";
import { type ActiveLoop, activeLoopSchema, type LoopStatus } from "../../schemas/state.ts";
import { type BacklogPaths, resolvePaths, userDirectory } from "./paths.ts";
import { inspectLock } from "./run-lock.ts";
import { listDirectory, remove, writeAtomic } from "../system/files.ts";
import { formatJson, readOwnJson } from "../system/json-file.ts";

/** Enters this process in the machine's registry, or refreshes its status there. */
export function registerLoop(paths: BacklogPaths, status: LoopStatus): void {
  advisory(() => {
    const entry: ActiveLoop = {
      stateDir: paths.stateDir,
      projectPath: paths.projectPath,
      backlogRoot: paths.root,
      pid: process.pid,
      startedAt: inspectLock(paths).startedAt ?? new Date().toISOString(),
      status,
    };
    writeAtomic(entryFile(paths), formatJson(entry), { sync: false });
  });
}

export function unregisterLoop(paths: BacklogPaths): void {
  advisory(() => remove(entryFile(paths)));
}

/** The live loops, oldest first. An entry whose process no longer holds its lock is deleted. */
export function listActiveLoops(): ActiveLoop[] {
  return listDirectory(registry())
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => {
      const file = path.join(registry(), name);
      const entry = readOwnJson(file, activeLoopSchema);
      if (entry && holdsItsLock(entry)) return [entry];
      advisory(() => remove(file));
      return [];
    })
    .toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
}

function holdsItsLock({ projectPath, backlogRoot, pid }: ActiveLoop): boolean {
  const lock = advisory(() => inspectLock(resolvePaths(projectPath, backlogRoot)));
  return lock?.alive === true && lock.pid === pid;
}

function registry(): string {
  return path.join(userDirectory(), "active");
}

function entryFile({ stateDir }: BacklogPaths): string {
  const hash = createHash("sha256").update(stateDir).digest("hex");
  return path.join(registry(), `${hash.slice(0, 16)}.json`);
}

/** The registry only helps to find loops. A read-only home or a deleted project must stop nothing. */
function advisory<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

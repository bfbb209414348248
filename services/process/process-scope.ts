import * as z from "zod";
import { remove, writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";
import { endTree, type ProcessTree } from "./end-tree.ts";
import { ownIdentity, type ProcessIdentity } from "./process-table.ts";

const ORPHAN_GRACE_MS = 2000;

const recordSchema = z.object({
  tag: z.string(),
  since: z.number(),
  leaders: z.array(z.object({ pid: z.int(), startTime: z.number() })),
});

// Each runner has a variable of its own, so that rauf under rauf leaves the outer tag in place.
const TAG_NAME = `RAUF_PROCESS_${process.pid}_${Date.now()}`;
const leaders = new Set<ProcessIdentity>();
let recordFile: string | undefined;
let started = 0;

/** Marks one process tree. Give `env` to its first process. */
export function tagTree(): { env: Record<string, string>; tree: ProcessTree } {
  const value = String(++started);
  return {
    env: { [TAG_NAME]: value },
    tree: { tag: `${TAG_NAME}=${value}\0`, leaders: [], since: ownIdentity().startTime },
  };
}

/** Notes a process by its pid, in case it clears its environment. Returns a function that forgets it. */
export function noteLeader(leader: ProcessIdentity): () => void {
  leaders.add(leader);
  saveRecord();
  return () => leaders.delete(leader);
}

/**
 * Ends whatever the last writer of `file` left running, then keeps this process's children there.
 * Returns how many processes were ended, or `undefined` if the last writer ended in good order.
 */
export async function takeOverProcesses(file: string): Promise<number | undefined> {
  const orphans = readOwnJson(file, recordSchema);
  const ended = orphans && (await endTree(orphans, () => ORPHAN_GRACE_MS));
  recordFile = file;
  saveRecord();
  return ended;
}

export function releaseProcesses(): void {
  if (recordFile) remove(recordFile);
  recordFile = undefined;
}

/** Ends every process that this one has started. */
export function endOwnProcesses(): Promise<number> {
  return endTree(ownTree(), () => ORPHAN_GRACE_MS);
}

function ownTree(): ProcessTree {
  return { tag: `${TAG_NAME}=`, since: ownIdentity().startTime, leaders: [...leaders] };
}

function saveRecord(): void {
  if (recordFile) writeAtomic(recordFile, JSON.stringify(ownTree()), { sync: false });
}

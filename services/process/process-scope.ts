import * as z from "zod";
import { remove, writeAtomic } from "../system/files.ts";
import { readOwnJson } from "../system/json-file.ts";
import { endTree, type ProcessTree } from "./end-tree.ts";
import { isAlive, ownIdentity, type ProcessIdentity } from "./process-table.ts";

const ORPHAN_GRACE_MS = 2000;
const STARTED_AT = Date.now();

const recordSchema = z.object({
  tag: z.string(),
  since: z.number(),
  startedAt: z.number(),
  leaders: z.array(z.object({ pid: z.int(), startTime: z.number() })),
});

// Each runner has a variable of its own, so that rauf under rauf leaves the outer tag in place.
const TAG_NAME = `RAUF_PROCESS_${process.pid}_${STARTED_AT}`;
const OWN_TAG = `${TAG_NAME}=`;
const leaders = new Set<ProcessIdentity>();
/** The file in which each run of this process keeps them, and since when it answers for them. */
const records = new Map<string, number>();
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
  try {
    saveRecords();
  } catch {
    // The process runs already, so its caller must go on to watch it. The record still has its tag.
  }
  return () => leaders.delete(leader);
}

/**
 * Ends whatever the last writer of `file` left running, then keeps this process's children there.
 * Returns `undefined` if the last writer ended in good order.
 */
export async function takeOverProcesses(file: string) {
  const orphans = readOwnJson(file, recordSchema);
  // After so long, the group of a leader that is gone may be a stranger's.
  const tree = orphans && { ...orphans, leaders: orphans.leaders.filter(isAlive) };
  const ended = tree && tree.tag !== OWN_TAG ? await endTree(tree, () => ORPHAN_GRACE_MS) : 0;
  // A runner that dies while it clears up hands the older runner's leavings on.
  records.set(file, orphans?.startedAt ?? Date.now());
  saveRecords();
  return orphans && { ended, startedAt: orphans.startedAt };
}

export function releaseProcesses(file: string): void {
  records.delete(file);
  remove(file);
}

function saveRecords(): void {
  const tree = { tag: OWN_TAG, since: ownIdentity().startTime, leaders: [...leaders] };
  for (const [file, startedAt] of records)
    writeAtomic(file, JSON.stringify({ ...tree, startedAt }), { sync: false });
}

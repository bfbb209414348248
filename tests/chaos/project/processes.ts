import { setTimeout as delay } from "node:timers/promises";
import { sendSignal } from "../../../services/process/end-tree.ts";
import { processTable } from "../../../services/process/process-table.ts";
import type { Project } from "./project.ts";

/** The processes that descend from a trial. Each has inherited the name of its ledgers' folder. */
export function processesOf({ ledgers }: Project): number[] {
  return processTable
    .list()
    .map(({ pid }) => pid)
    .filter((pid) => processTable.environment(pid).includes(`LEDGERS=${ledgers}\0`));
}

export async function killProcessesOf(project: Project): Promise<void> {
  for (let pids; (pids = processesOf(project)).length > 0; await delay(2)) {
    for (const pid of pids) sendSignal(pid, "SIGKILL");
  }
}

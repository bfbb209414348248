import { processesOf } from "../project/processes.ts";
import type { Project } from "../project/project.ts";
import { commits } from "./commits.ts";
import { cleanTree, edits, ignoredFile } from "./edits.ts";
import { type Check, type Evidence, gatherEvidence } from "./evidence.ts";
import { events, outcomes, stateFiles } from "./records.ts";

export interface Breach {
  check: string;
  message: string;
}

const CHECKS: Check[] = [commits, edits, ignoredFile, cleanTree, outcomes, events];

/** What must hold whenever the runner is gone. One that exited by itself leaves no process. */
export function checkBetweenStarts(project: Project, exited: boolean): Breach[] {
  const checks = exited ? [stateFiles, processes] : [stateFiles];
  return checks.flatMap((check) =>
    [...check({ project })].map((message) => ({ check: check.name, message })),
  );
}

/** What must hold once the run has ended. */
export async function checkAtEnd(project: Project): Promise<Breach[]> {
  const evidence = await gatherEvidence(project);
  const breaches: Breach[] = [];
  for (const check of CHECKS) {
    for await (const message of check(evidence)) breaches.push({ check: check.name, message });
  }
  return breaches;
}

function* processes({ project }: Pick<Evidence, "project">) {
  for (const id of project.lines("../overlaps")) yield `two agents worked on ${id} at once`;
  const left = processesOf(project);
  if (left.length > 0) yield `processes are still running: ${left.join(", ")}`;
}

import { processesOf } from "../project/processes.ts";
import type { Project } from "../project/project.ts";
import { secrets, usersFiles, usersRepository, workspaces } from "./checkout.ts";
import { commits } from "./commits.ts";
import { edits } from "./edits.ts";
import { type Check, type Evidence, gatherEvidence } from "./evidence.ts";
import { events, outcomes, stateFiles } from "./records.ts";

export interface Breach {
  check: string;
  message: string;
}

const AT_END: Check[] = [commits, edits, usersRepository, secrets, workspaces, outcomes, events];

/** What must hold whenever the runner is gone. One that exited by itself leaves no process. */
export function checkBetweenStarts(project: Project, exited: boolean): Breach[] {
  return breachesOf([stateFiles, usersFiles, ...(exited ? [processes] : [])], { project });
}

/** A gc would take the evidence away. */
export function checkBeforeGc(project: Project): Breach[] {
  return breachesOf([secrets], { project });
}

/** What must hold once the run has ended. */
export function checkAtEnd(project: Project): Breach[] {
  return breachesOf(AT_END, gatherEvidence(project));
}

function breachesOf<Facts>(checks: ((facts: Facts) => Generator<string>)[], facts: Facts) {
  return checks.flatMap((check) =>
    [...check(facts)].map((message) => ({ check: check.name, message })),
  );
}

function* processes({ project }: Pick<Evidence, "project">) {
  for (const id of project.ledger("overlaps")) yield `two agents worked on ${id} at once`;
  const left = processesOf(project);
  if (left.length > 0) yield `processes are still running: ${left.join(", ")}`;
}

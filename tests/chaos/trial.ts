import { messageOf } from "../../schemas/error.ts";
import { awaitsHuman } from "../../schemas/item-facts.ts";
import { type Blow, describeBlow, isKill } from "./blow.ts";
import { type Breach, checkAtEnd, checkBetweenStarts } from "./checks/all.ts";
import { itemsOf } from "./checks/evidence.ts";
import type { Sabotage } from "./preload/sabotage.ts";
import { killProcessesOf } from "./project/processes.ts";
import { ANSWER, Project } from "./project/project.ts";
import { type Ending, runRauf } from "./runner.ts";
import type { Scenario } from "./scenario.ts";

/** Done, a question, and a blocked item. */
const ORDERLY_EXITS = [0, 3, 5];
const MOST_STARTS = 30;

/** One backlog, run to its end through a series of blows. */
export interface Trial {
  name: string;
  scenario: Scenario;
  blows: Blow[];
  /** Either command continues a run that has crashed. */
  continuesWith: "resume" | "loop run";
}

export interface Result {
  trial: Trial;
  folder: string;
  /** The blows that fell. A run can end before its next one is due. */
  fallen: Blow[];
  transitions: number;
  story: string[];
  breaches: Breach[];
}

export async function runTrial(trial: Trial, sabotage?: Sabotage): Promise<Result> {
  const project = new Project(trial.scenario);
  const blank = { fallen: [], transitions: 0, story: [], breaches: [] };
  const result: Result = { trial, folder: project.trial, ...blank };
  await project.setUp();
  try {
    await playOut(project, result, sabotage);
    if (result.breaches.length === 0) result.breaches = await checkAtEnd(project);
  } catch (error) {
    result.breaches.push({ check: "evidence", message: messageOf(error) });
  } finally {
    await killProcessesOf(project);
  }
  return result;
}

async function playOut(project: Project, result: Result, sabotage?: Sabotage): Promise<void> {
  const { scenario, continuesWith } = result.trial;
  const { parallel, review } = scenario;
  const flags = [...(parallel ? [`--parallel=${parallel}`] : []), ...(review ? ["--review"] : [])];
  const blows = [...result.trial.blows];
  let args = ["loop", "run", ".", ...flags];

  while (result.story.length < MOST_STARTS) {
    const blow = blows.shift();
    const ending = await runRauf(project, args, { blow, sabotage });
    const { exitCode, fellAt, stopped, transitions } = ending;
    const fell = blow && fellAt !== undefined && !(isKill(blow) && exitCode !== undefined);
    if (fell) result.fallen.push(blow);
    if (exitCode === undefined && blow?.together) await killProcessesOf(project);
    result.transitions += transitions;
    const fate = fell ? `${describeBlow(blow)}: ${fellAt}` : `exit ${exitCode}`;
    result.story.push(`rauf ${args.join(" ")}  →  ${fate}`);

    const refusal = complaintAbout(ending, fell === true);
    if (refusal) result.breaches.push({ check: "oneCommand", message: refusal });
    // A runner that could not even take the lock has no right to end the last one's processes.
    const tookOver = !fell || ending.output.includes("Loop started");
    result.breaches.push(...checkBetweenStarts(project, exitCode !== undefined && tookOver));
    if (result.breaches.length > 0) return;

    if (fell || stopped) {
      // Until a run has written its state, there are no flags that `resume` could take over.
      const resumes = continuesWith === "resume" && project.read(".rauf/state.json") !== "";
      args = resumes ? ["resume", "."] : ["loop", "run", ".", ...flags];
      continue;
    }
    const askers = itemsOf(project).filter(awaitsHuman);
    if (askers.length === 0) return;
    args = ["resume", ".", ...askers.flatMap(({ id }) => ["--answer", id, ANSWER])];
    // A blow that was not due yet goes on counting in the next start.
    if (blow?.at === "transition") blows.unshift({ ...blow, count: blow.count - transitions });
  }
  throw new Error(`The run has not ended after ${MOST_STARTS} starts.`);
}

function complaintAbout(
  { exitCode, hung, stopped, output }: Ending,
  fell: boolean,
): string | undefined {
  const said = output.trim().split("\n").slice(-8).join("\n");
  if (hung) return `the runner hung after:\n${said}`;
  if (/^\s+at .+:\d+:\d+\)?$/m.test(output)) return `the runner printed a stack trace:\n${said}`;
  // Before a run has begun and after it has ended, SIGTERM ends the process as it would any other.
  if (stopped && exitCode === undefined) return undefined;
  // A runner that cannot write halts, and has to say why.
  const halted = fell && (exitCode === undefined || output.includes("ENOSPC"));
  if (halted || ORDERLY_EXITS.some((code) => code === exitCode)) return undefined;
  return `the runner exited with ${exitCode}:\n${said}`;
}

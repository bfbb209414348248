import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { messageOf } from "../../schemas/error.ts";
import { awaitsHuman } from "../../schemas/item-facts.ts";
import { type Blow, describeBlow, isKill } from "./blow.ts";
import { type Breach, checkAtEnd, checkBeforeGc, checkBetweenStarts } from "./checks/all.ts";
import { itemsOf } from "./checks/evidence.ts";
import type { Sabotage } from "./preload/sabotage.ts";
import { killProcessesOf } from "./project/processes.ts";
import { ANSWER, createProject, type Project } from "./project/project.ts";
import { type Ending, runRauf } from "./runner.ts";
import { flagsOf, type Scenario } from "./scenario.ts";

/** Done, a question, and a blocked item. */
const ORDERLY_EXITS = [0, 3, 5];
const MOST_STARTS = 40;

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
  fallen: { blow: Blow; where: string }[];
  /** The points that the runner passed, if no blow was due. */
  points: string[];
  /** How often the user ran `git gc` beside the runner. */
  collections: number;
  story: string[];
  breaches: Breach[];
}

export async function runTrial(trial: Trial, sabotage?: Sabotage): Promise<Result> {
  const project = createProject(trial.scenario);
  const blank = { fallen: [], points: [], collections: 0, story: [], breaches: [] };
  const result: Result = { trial, folder: project.scratch, ...blank };
  project.write("../trial.json", trial);
  try {
    await playOut(project, result, sabotage);
    if (result.breaches.length === 0 || sabotage) result.breaches.push(...checkAtEnd(project));
  } catch (error) {
    result.breaches.push({ check: "evidence", message: messageOf(error) });
  } finally {
    await killProcessesOf(project);
  }
  return result;
}

async function playOut(project: Project, result: Result, sabotage?: Sabotage): Promise<void> {
  const { scenario, continuesWith, blows } = result.trial;
  const anew = ["loop", "run", ".", ...flagsOf(scenario)];
  let args = anew;

  while (result.story.length < MOST_STARTS) {
    const blow = aimed(blows[result.story.length], result);
    const orders = { blow, sabotage, collectsGarbage: scenario.userCollects };
    const ending = await runRauf(project, args, orders);
    const { exitCode, fellAt, stopped } = ending;
    const fell = blow && fellAt !== undefined && !(isKill(blow) && exitCode !== undefined);
    if (fell) result.fallen.push({ blow, where: fellAt });
    if (exitCode === undefined && blow?.together) await killProcessesOf(project);
    if (blows.length === 0) result.points.push(...ending.points);
    result.collections += ending.collections;
    const fate = fell ? `${describeBlow(blow)}: ${fellAt}` : `exit ${exitCode}`;
    result.story.push(`rauf ${args.join(" ")}  →  ${fate}`);

    const refusal = complaintAbout(ending, fell === true);
    if (refusal) result.breaches.push({ check: "oneCommand", message: refusal });
    // A runner that could not even take the lock has no right to end the last one's processes.
    const tookOver = !fell || ending.output.includes("Loop started");
    result.breaches.push(...checkBetweenStarts(project, exitCode !== undefined && tookOver));
    if (result.breaches.length > 0) return;

    if (fell || stopped) {
      await betweenStarts(project, result, blow?.together === true);
      // Until a run has written its state, there are no flags that `resume` could take over.
      const resumes = continuesWith === "resume" && project.exists(".rauf/state.json");
      args = resumes ? ["resume", "."] : anew;
      continue;
    }
    const askers = itemsOf(project).filter(awaitsHuman);
    if (askers.length === 0) return;
    args = ["resume", ".", ...askers.flatMap(({ id }) => ["--answer", id, ANSWER])];
  }
  throw new Error(`The run has not ended after ${MOST_STARTS} starts.`);
}

/** No point is struck twice. */
function aimed(blow: Blow | undefined, { fallen }: Result): Blow | undefined {
  if (blow?.at !== "point") return blow;
  const isLeft = (point: string) => !fallen.some(({ where }) => where === point);
  return { ...blow, points: blow.points.filter(isLeft) };
}

/** What the user does after a crash. Their gc would race with a git that outlives the runner. */
async function betweenStarts(project: Project, result: Result, allAreDead: boolean) {
  project.user.keepEditing();
  rmSync(`${project.ledgers}/hold`, { force: true });
  if (!project.scenario.userCollects || !allAreDead) return;
  result.breaches.push(...checkBeforeGc(project));
  // It fails if it meets a lock that the crash has left.
  const gc = spawn("git", ["gc", "--quiet", "--prune=now"], {
    cwd: project.dir,
    env: project.env,
    stdio: "ignore",
  });
  await once(gc, "exit");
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

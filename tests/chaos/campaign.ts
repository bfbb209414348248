import { remove } from "../../services/system/files.ts";
import { SABOTAGES, type Sabotage } from "./preload/sabotage.ts";
import { countBlows, describeResult, summarize, survived } from "./report.ts";
import { TOURS } from "./scenario.ts";
import { type Result, runTrial, type Trial } from "./trial.ts";
import { sweepOf, trialNamed, trialsOf } from "./trials.ts";

const SABOTAGE_KILLS = 400;

export interface Settings {
  seed: number;
  kills: number;
  jobs: number;
}

/** Returns whether every promise was kept in every run. */
export async function campaign({ seed, kills, jobs }: Settings): Promise<boolean> {
  const results: Result[] = [];
  async function play(trial: Trial): Promise<Result> {
    const result = await runTrial(trial);
    results.push(result);
    if (survived(result)) remove(result.folder);
    else console.log(describeResult(result, seed));
    if (results.length % 50 === 0) console.log(`${countBlows(results)} kills so far`);
    return result;
  }

  // A tour without a blow shows that the checks pass, and how many transitions there are to sweep.
  const tours = await Promise.all(Object.keys(TOURS).map((name) => play(trialNamed(seed, name))));
  const sweep = tours.flatMap(({ trial, transitions }) => sweepOf(trial.name, transitions));
  const trials = trialsOf(seed, sweep);
  await sideBySide(jobs, async () => {
    while (tours.every(survived) && countBlows(results) < kills) await play(trials.next().value);
  });
  console.log(summarize(results, sweep));
  return results.every(survived);
}

/** Returns whether the campaign noticed each way of breaking recovery, with the right check. */
export async function sabotage({ seed, jobs }: Settings): Promise<boolean> {
  let caughtAll = true;
  for (const name of Object.keys(SABOTAGES).filter(isSabotage)) {
    const { caughtBy } = SABOTAGES[name];
    const results: Result[] = [];
    const breach = () => results.flatMap((it) => it.breaches).find((it) => it.check === caughtBy);
    const trials = trialsOf(seed, []);
    await sideBySide(jobs, async () => {
      while (!breach() && countBlows(results) < SABOTAGE_KILLS) {
        const result = await runTrial(trials.next().value, name);
        results.push(result);
        remove(result.folder);
      }
    });
    const verdict = breach() ? `caught by ${caughtBy} (${breach()?.message})` : "NOT CAUGHT";
    console.log(`${name}: ${verdict} within ${countBlows(results)} kills`);
    caughtAll &&= breach() !== undefined;
  }
  return caughtAll;
}

/** Runs one trial and keeps its folder. */
export async function replay(seed: number, name: string): Promise<boolean> {
  const result = await runTrial(trialNamed(seed, name));
  console.log(describeResult(result, seed));
  return survived(result);
}

async function sideBySide(jobs: number, work: () => Promise<void>): Promise<void> {
  await Promise.all(Array.from({ length: jobs }, work));
}

function isSabotage(name: string): name is Sabotage {
  return name in SABOTAGES;
}

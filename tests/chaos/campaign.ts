import { readFileSync } from "node:fs";
import { remove } from "../../services/system/files.ts";
import { countBlows, describeResult, summarize, survived } from "./report.ts";
import { Sweep, TOURS } from "./sweep.ts";
import { type Result, runTrial, type Trial } from "./trial.ts";
import { trialNamed } from "./trials.ts";

export interface Settings {
  seed: number;
  kills: number;
  jobs: number;
  only?: "random" | "sweep";
}

/** Returns whether every promise was kept in every run. */
export async function campaign({ seed, kills, jobs, only }: Settings): Promise<boolean> {
  const results: Result[] = [];
  async function play(trial: Trial): Promise<Result> {
    const result = await runTrial(trial);
    results.push(result);
    if (survived(result)) remove(result.folder);
    else console.log(describeResult(result));
    if (results.length % 10 === 0) console.log(`${countBlows(results)} kills so far`);
    return result;
  }

  // A tour without a blow shows that the checks pass, and which points there are to sweep.
  const names = only === "random" ? [] : Object.keys(TOURS);
  const tours = await Promise.all(names.map((name) => play(trialNamed(seed, name))));
  const sweeps = tours.filter(survived).map((tour) => new Sweep(seed, tour));
  let number = 0;
  const playRandom = () => play(trialNamed(seed, `random-${++number}`));
  const sweepers = sweeps.map((sweep) => async () => {
    const trial = sweep.next();
    if (trial) sweep.record(await play(trial));
  });
  // Every other run is a random one, so that a short campaign is a fair sample of a long one.
  const turns =
    only === "random" ? [playRandom] : sweepers.flatMap((it) => (only ? [it] : [it, playRandom]));
  const hasMore = () => (only === "sweep" ? sweeps.some((it) => !it.isOver()) : turns.length > 0);
  let turn = 0;
  await sideBySide(jobs, async () => {
    while (hasMore() && countBlows(results) < kills) await turns[turn++ % turns.length]?.();
  });
  console.log(summarize(results, sweeps));
  return results.every(survived);
}

/** Runs one trial, given by its name or its file, and keeps its folder. */
export async function replay(seed: number, name: string): Promise<boolean> {
  const isFile = name.endsWith(".json");
  const trial: Trial = isFile ? JSON.parse(readFileSync(name, "utf8")) : trialNamed(seed, name);
  const result = await runTrial(trial);
  console.log(describeResult(result));
  return survived(result);
}

async function sideBySide(jobs: number, work: () => Promise<void>): Promise<void> {
  await Promise.all(Array.from({ length: jobs }, work));
}

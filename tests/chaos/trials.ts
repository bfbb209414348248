import { spawnSync } from "node:child_process";
import { randomBlow } from "./blow.ts";
import { Dice } from "./dice.ts";
import { randomScenario } from "./scenario.ts";
import { TOURS } from "./sweep.ts";
import type { Trial } from "./trial.ts";

/** bubblewrap may be missing, or the system may forbid it its namespaces. */
export const CAN_SANDBOX =
  spawnSync("bwrap", [
    "--unshare-user",
    "--unshare-pid",
    "--ro-bind",
    "/",
    "/",
    "--proc",
    "/proc",
    "true",
  ]).status === 0;

/** The trial that a seed and a name stand for: `random-7`, or a tour without a blow. */
export function trialNamed(seed: number, name: string): Trial {
  const dice = new Dice(`${seed} ${name}`);
  const continuesWith = dice.pick(["resume", "resume", "loop run"]);
  const tour = TOURS[name];
  if (tour) return { name, scenario: tour.scenario, blows: [], continuesWith };
  if (!/^random-\d+$/.test(name)) {
    throw new Error(`There is no run ${name}. Give a name such as random-7, or a trial.json.`);
  }
  const blows = dice.several(16, 24, (index) => randomBlow(dice, index > 0 && dice.oneIn(2)));
  return { name, scenario: randomScenario(dice, CAN_SANDBOX), blows, continuesWith };
}

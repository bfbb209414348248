import { randomBlow } from "./blow.ts";
import { Dice } from "./dice.ts";
import { randomScenario, TOURS } from "./scenario.ts";
import type { Trial } from "./trial.ts";

/** How many trials of the sweep there are to one random trial, until the sweep is through. */
const SWEEP_SHARE = 4;

/**
 * The trial that a seed and a name stand for: `random-7`, a tour without a blow such as `serial`,
 * or one that is killed at a transition such as `serial-before-12`.
 */
export function trialNamed(seed: number, name: string): Trial {
  const dice = new Dice(`${seed} ${name}`);
  const continuesWith = dice.pick(["resume", "resume", "loop run"]);
  if (/^random-\d+$/.test(name)) {
    const blows = dice.several(4, 10, (index) => randomBlow(dice, index > 0 && dice.oneIn(2)));
    return { name, scenario: randomScenario(dice), blows, continuesWith };
  }
  const [, tour, how, count] = /^(\w+)(?:-(\w+)-(\d+))?$/.exec(name) ?? [];
  const scenario = Object.entries(TOURS).find(([key]) => key === tour)?.[1];
  if (scenario && how === undefined) return { name, scenario, blows: [], continuesWith };
  if (!scenario || (how !== "before" && how !== "after")) {
    throw new Error(`There is no trial ${name}. Names look like random-7 or serial-before-12.`);
  }
  const blow = { at: "transition", how, count: Number(count), together: dice.oneIn(2) } as const;
  const inRecovery = dice.several(0, 1, () => randomBlow(dice, true));
  return { name, scenario, blows: [blow, ...inRecovery], continuesWith };
}

/** The names of the trials that kill a tour on both sides of each of its transitions. */
export function sweepOf(tour: string, transitions: number): string[] {
  return Array.from({ length: transitions }, (_, index) => index + 1).flatMap((count) => [
    `${tour}-before-${count}`,
    `${tour}-after-${count}`,
  ]);
}

/** Endless. The sweep is shuffled, so that a short campaign is a fair sample of a long one. */
export function* trialsOf(seed: number, sweep: string[]): Generator<Trial, never> {
  const waiting = new Dice(`${seed} sweep`).shuffle(sweep);
  for (let number = 1; ; number++) {
    for (const name of [`random-${number}`, ...waiting.splice(0, SWEEP_SHARE)]) {
      yield trialNamed(seed, name);
    }
  }
}

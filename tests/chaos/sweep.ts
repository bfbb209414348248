import type { Blow } from "./blow.ts";
import { Dice } from "./dice.ts";
import type { Scenario, ScriptedItem } from "./scenario.ts";
import type { Result, Trial } from "./trial.ts";

/** How many points a trial aims at. A kill changes the run's path, so it reaches only some. */
const POINTS_PER_TRIAL = 16;
/** A point of a parallel run may never come up again. */
const MOST_MISSES = 2;

export const PLAIN: Scenario = {
  items: [],
  parallel: 1,
  eager: false,
  hooks: "none",
  review: false,
  sandbox: false,
  litters: false,
  committed: true,
  userEdits: false,
  userCollects: false,
};

export const scripted = (id: string, steps: ScriptedItem["steps"], more = {}): ScriptedItem => {
  return { id, steps, dependsOn: [], contends: false, ...more };
};

/** Short runs that between them take every usual path, and the points at which each is killed. */
export const TOURS: Record<string, { points: RegExp; scenario: Scenario }> = {
  landing: {
    points: /^\w+ landing: /,
    scenario: {
      ...PLAIN,
      items: ["001", "002", "003", "004", "005"].map((id) => scripted(id, ["folder"])),
      userEdits: true,
    },
  },
  serial: {
    points: / → /,
    scenario: {
      ...PLAIN,
      items: [
        scripted("001", ["lie", "commit"]),
        scripted("002", ["crash"]),
        scripted("003", ["limit", "ask"], { dependsOn: ["001"] }),
      ],
      hooks: "gate",
      committed: false,
    },
  },
  parallel: {
    points: / → /,
    scenario: {
      ...PLAIN,
      items: [
        scripted("001", ["succeed"], { contends: true }),
        scripted("002", ["commit"], { contends: true }),
        scripted("003", ["lie", "block"], { dependsOn: ["001"] }),
      ],
      parallel: 3,
      eager: true,
      review: true,
    },
  },
};

/** Kills a tour at each point that it passes when nothing disturbs it. */
export class Sweep {
  readonly name: string;
  readonly points: string[];
  readonly struck = new Set<string>();
  readonly #tour: Trial;
  readonly #dice: Dice;
  #trials = 0;
  #misses = 0;

  constructor(seed: number, { trial, points }: Result) {
    this.name = trial.name;
    this.#tour = trial;
    this.#dice = new Dice(`${seed} ${trial.name}`);
    this.points = [...new Set(points)].filter((point) => TOURS[trial.name]?.points.test(point));
  }

  /** A run of the tour that aims at points which are left, chosen at random. */
  next(): Trial | undefined {
    const dice = this.#dice;
    const left = this.points.filter((point) => !this.struck.has(point));
    if (this.isOver()) return undefined;
    const points = dice.shuffle(left).slice(0, POINTS_PER_TRIAL);
    const blows = points.map((): Blow => {
      return { at: "point", how: "kills", points, together: dice.oneIn(2) };
    });
    const name = `${this.name}-${++this.#trials}`;
    return { ...this.#tour, name, blows, continuesWith: dice.pick(["resume", "loop run"]) };
  }

  isOver(): boolean {
    return this.struck.size === this.points.length || this.#misses >= MOST_MISSES;
  }

  record({ fallen }: Result): void {
    this.#misses = fallen.length === 0 ? this.#misses + 1 : 0;
    for (const { where } of fallen) this.struck.add(where);
  }
}

import type { Dice } from "./dice.ts";

/** Ways to fail that count against the item. `project/agent.sh` acts out each step. */
export const CHARGED = ["lie", "offend", "mute", "hang", "unignore"] as const;
const UNCHARGED = ["limit", "outage"] as const;
const SUCCESSES = ["succeed", "succeed", "commit", "linger", "tamper"] as const;
/** The status in which an item ends if its agent keeps taking this step. */
export const FATES = { block: "blocked", lie: "blocked", mute: "blocked" } as const;

type Step =
  | (typeof CHARGED | typeof UNCHARGED | typeof SUCCESSES)[number]
  | keyof typeof FATES
  | "ask";

export interface ScriptedItem {
  id: string;
  dependsOn: string[];
  /** What the agent does at each start. The last step is repeated. */
  steps: Step[];
  /** It adds a line at the end of a file that other items add to, so that they conflict. */
  contends: boolean;
}

export interface Scenario {
  items: ScriptedItem[];
  parallel?: number;
  /** `gate` refuses some commits. `format` also rewrites a file that is being committed. */
  hooks: "none" | "gate" | "format";
  review: boolean;
  /** Whether the verify command leaves a file behind. */
  litters: boolean;
  /** Whether rauf's own files are in git at the start. */
  committed: boolean;
}

export function randomScenario(dice: Dice): Scenario {
  const ids = dice.several(2, 5, (index) => `00${index + 1}`);
  const items = ids.map((id, index): ScriptedItem => {
    const stumbles = dice.several(0, 2, () => dice.pick([...CHARGED, ...UNCHARGED]));
    const last = dice.pick([...SUCCESSES, ...SUCCESSES, "ask", "block", "block", "lie", "mute"]);
    const dependsOn = ids.slice(0, index).filter(() => dice.oneIn(5));
    return { id, dependsOn, steps: [...stumbles, last], contends: dice.oneIn(3) };
  });
  return {
    items,
    parallel: dice.pick([undefined, undefined, undefined, 1, 2, 3, 4]),
    hooks: dice.pick(["none", "none", "gate", "format"]),
    review: dice.oneIn(5),
    litters: dice.oneIn(3),
    committed: !dice.oneIn(4),
  };
}

/** Short runs that between them take every usual path. Each is killed at every transition. */
export const TOURS = {
  serial: {
    items: [
      { id: "001", dependsOn: [], steps: ["lie", "commit"], contends: false },
      { id: "002", dependsOn: [], steps: ["lie"], contends: false },
      { id: "003", dependsOn: ["001"], steps: ["limit", "ask"], contends: false },
    ],
    hooks: "gate",
    review: false,
    litters: false,
    committed: false,
  },
  parallel: {
    items: [
      { id: "001", dependsOn: [], steps: ["succeed"], contends: true },
      { id: "002", dependsOn: [], steps: ["commit"], contends: true },
      { id: "003", dependsOn: [], steps: ["lie", "block"], contends: false },
    ],
    parallel: 3,
    hooks: "none",
    review: true,
    litters: false,
    committed: true,
  },
} satisfies Record<string, Scenario>;

import type { Dice } from "./dice.ts";

// `project/agent.sh` acts out each step.

/** The agent says done, and its work is not in its files. */
const MISPLACED = ["stash", "branch"] as const;
/** Ways to fail that count against the item. */
export const CHARGED = [
  ...MISPLACED,
  ...(["lie", "offend", "mute", "crash", "unignore", "hide", "leak"] as const),
] as const;
const UNCHARGED = ["limit", "outage"] as const;
/** However careless, these do the work. */
const SUCCESSES = [
  ...(["succeed", "folder", "commit", "linger", "tamper", "clean", "env", "dist"] as const),
  ...(["pop", "main", "push", "rewind", "settings", "gc", "ungit"] as const),
] as const;
/** An item whose agent keeps taking one of these steps ends as blocked. */
export const HOPELESS = ["block", "lie", "mute", "crash"] as const;
/** These take edits out of the files, for good or until a kill comes between. */
export const STASHING = [...MISPLACED, "pop"] as const;

type Step =
  | (typeof CHARGED | typeof UNCHARGED | typeof SUCCESSES | typeof HOPELESS)[number]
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
  parallel: number;
  eager: boolean;
  /** `gate` refuses some commits. `format` also rewrites a file that is being committed. */
  hooks: "none" | "gate" | "format";
  review: boolean;
  sandbox: boolean;
  /** Whether the verify command leaves a file behind. */
  litters: boolean;
  /** Whether rauf's own files are in git at the start. */
  committed: boolean;
  /** The user has staged, unstaged and untracked edits in the checkout. */
  userEdits: boolean;
  /** The user runs `git gc --prune=now` after each crash, and while an item is being verified. */
  userCollects: boolean;
}

export function randomScenario(dice: Dice, canSandbox: boolean): Scenario {
  const eager = dice.oneIn(4);
  const ids = dice.several(2, 4, (index) => `00${index + 1}`);
  const items = ids.map((id, index): ScriptedItem => {
    const stumbles = dice.several(0, 2, () => dice.pick([...CHARGED, ...UNCHARGED]));
    const last = dice.oneIn(4) ? dice.pick(["ask", "block", ...HOPELESS]) : dice.pick(SUCCESSES);
    const dependsOn = ids.slice(0, index).filter(() => dice.oneIn(eager ? 2 : 5));
    return { id, dependsOn, steps: [...stumbles, last], contends: dice.oneIn(3) };
  });
  return {
    items,
    parallel: eager ? dice.between(2, 3) : dice.pick([1, 1, 1, 2, 3, 4]),
    eager,
    hooks: dice.pick(["none", "none", "gate", "format"]),
    review: dice.oneIn(5),
    sandbox: dice.oneIn(6) && canSandbox,
    litters: dice.oneIn(3),
    committed: !dice.oneIn(4),
    userEdits: dice.oneIn(3),
    userCollects: dice.oneIn(4),
  };
}

export function flagsOf({ parallel, eager, review, userEdits }: Scenario): string[] {
  return [
    `--parallel=${parallel}`,
    ...(eager ? ["--eager"] : []),
    ...(review ? ["--review"] : []),
    ...(userEdits ? ["--force", "--create-branch=rauf/work"] : []),
  ];
}

import type { Dice } from "./dice.ts";

/** What happens to one start of the runner. */
export type Blow = (Counted | Aimed) & {
  /** Every process that the runner started dies with it, as when a container is stopped. */
  together: boolean;
};

export interface Counted {
  /**
   * It falls at the `count`th of these. Transitions are writes of `state.json`. An `agent` is held
   * until the blow has fallen. A `landing` step is a write or a call of git.
   */
  at: "transition" | "append" | "write" | "spawn" | "agent" | "landing" | "millisecond";
  count: number;
  /**
   * A kill falls `before` or `after` the operation, or `tears` it in half. `stops` is SIGTERM with
   * SIGKILL soon after. `fails` is a full disk for one write, and `fills` for all that follow.
   */
  how: "before" | "after" | "tears" | "stops" | "fails" | "fills";
  /** How long a child runs first, or how long a stop is given. */
  delayMs?: number;
}

/** A kill at whichever of these the runner reaches first. `preload/points.ts` names them. */
interface Aimed {
  at: "point";
  how: "kills";
  points: string[];
}

export function isKill({ how }: Blow): boolean {
  return how !== "fails" && how !== "fills";
}

/** An `early` blow falls while the runner is still recovering from the last one. */
export function randomBlow(dice: Dice, early: boolean): Blow {
  const upTo = (soon: number, late: number) => dice.between(1, early ? soon : late);
  const side = dice.pick(["before", "after"]);
  const inChild = { at: "spawn", how: "after", count: upTo(25, 70) } as const;
  const blow = dice.pick<Counted>([
    { at: "transition", how: side, count: upTo(6, 20) },
    { at: "write", how: side, count: upTo(80, 300) },
    { at: "write", how: side, count: upTo(80, 300) },
    { ...inChild, delayMs: dice.between(0, 4) },
    { ...inChild, delayMs: dice.between(0, 30) },
    { ...inChild, how: "stops", delayMs: dice.between(0, 80) },
    { at: "agent", how: "after", count: upTo(1, 2) },
    { at: "landing", how: side, count: dice.between(1, 50), delayMs: dice.between(0, 4) },
    { at: "millisecond", how: "after", count: upTo(600, 1500) },
    { at: "append", how: "tears", count: upTo(6, 30) },
    { at: "write", how: dice.pick(["fails", "fills"]), count: upTo(80, 300) },
  ]);
  return { ...blow, together: dice.oneIn(2) };
}

export function describeBlow(blow: Blow): string {
  const company = blow.together ? ", with its children" : "";
  if (blow.at === "point") return `the sweep${company}`;
  const delay = blow.delayMs === undefined ? "" : ` +${blow.delayMs} ms`;
  return `${blow.how} ${blow.at} ${blow.count}${delay}${company}`;
}

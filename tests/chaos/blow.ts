import type { Dice } from "./dice.ts";

/** What happens to one start of the runner. */
export interface Blow {
  /** It falls at the `count`th of these. Transitions are writes of `state.json`. */
  at: "transition" | "append" | "write" | "spawn" | "millisecond";
  count: number;
  /**
   * A kill falls `before` or `after` the operation, or `tears` it in half. `stops` is SIGTERM with
   * SIGKILL soon after. `fails` is a full disk for one write, and `fills` for all that follow.
   */
  how: "before" | "after" | "tears" | "stops" | "fails" | "fills";
  /** How long a child runs first, or how long a stop is given. */
  delayMs?: number;
  /** Every process that the runner started dies with it, as when a container is stopped. */
  together: boolean;
}

export function isKill({ how }: Blow): boolean {
  return how !== "fails" && how !== "fills";
}

/** An `early` blow falls while the runner is still recovering from the last one. */
export function randomBlow(dice: Dice, early: boolean): Blow {
  const upTo = (soon: number, late: number) => dice.between(1, early ? soon : late);
  const side = dice.pick(["before", "after"]);
  const inChild = { at: "spawn", how: "after", count: upTo(25, 70) } as const;
  const blow = dice.pick<Omit<Blow, "together">>([
    { at: "transition", how: side, count: upTo(6, 30) },
    { at: "write", how: side, count: upTo(25, 120) },
    { at: "write", how: side, count: upTo(25, 120) },
    { ...inChild, delayMs: dice.between(0, 4) },
    { ...inChild, delayMs: dice.between(0, 4) },
    { ...inChild, delayMs: dice.between(0, 30) },
    { ...inChild, how: "stops", delayMs: dice.between(0, 80) },
    { at: "millisecond", how: "after", count: upTo(250, 900) },
    { at: "append", how: "tears", count: upTo(6, 40) },
    { at: "write", how: dice.pick(["fails", "fills"]), count: upTo(25, 120) },
  ]);
  return { ...blow, together: dice.oneIn(2) };
}

export function describeBlow({ at, count, how, delayMs, together }: Blow): string {
  const delay = delayMs === undefined ? "" : ` +${delayMs} ms`;
  return `${how} ${at} ${count}${delay}${together ? ", with its children" : ""}`;
}

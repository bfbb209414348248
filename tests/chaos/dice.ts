import { createHash } from "node:crypto";

/** Random choices that depend on nothing but a name, so that a name replays them. */
export class Dice {
  readonly #name: string;
  #thrown = 0;

  constructor(name: string) {
    this.#name = name;
  }

  /** A whole number. Both ends can come up. */
  between(lowest: number, highest: number): number {
    const hash = createHash("sha256")
      .update(`${this.#name} ${this.#thrown++}`)
      .digest();
    return lowest + (hash.readUInt32BE() % (highest - lowest + 1));
  }

  oneIn(odds: number): boolean {
    return this.between(1, odds) === 1;
  }

  pick<const T>(choices: readonly [T, ...T[]]): T {
    return choices[this.between(0, choices.length - 1)] ?? choices[0];
  }

  several<T>(lowest: number, highest: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.between(lowest, highest) }, (_, index) => make(index));
  }

  shuffle<T>(list: T[]): T[] {
    return list
      .map((value) => ({ value, place: this.between(0, 2 ** 30) }))
      .toSorted((a, b) => a.place - b.place)
      .map(({ value }) => value);
  }
}

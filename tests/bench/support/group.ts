import type { Runner } from "./runner.ts";

export interface Settings {
  /** Empty under `--no-peers`. */
  peers: Runner[];
  /** From `--runs`. It replaces each row's own number of runs. */
  runs?: number;
  /** From `--scale`. Below 1 it shrinks the work, to try the benchmark itself. */
  scale: number;
}

/** One table of the output. */
export interface Group {
  /** Its agents and verifies only sleep, so it can share the machine with others like it. */
  onlySleeps?: boolean;
  /** Whether it is worth installing the peers for. */
  comparesPeers?: boolean;
  /** Gives the rows, each a cell by its column's heading. */
  measure(settings: Settings): AsyncGenerator<Row>;
}

export type Row = Record<string, string>;

/** The last two columns of a row. A comparison with a peer that was not run is `undefined`. */
export function against(target: string, isMet: boolean | undefined): Row {
  return { Target: target, Met: isMet === undefined ? "not compared" : isMet ? "yes" : "**no**" };
}

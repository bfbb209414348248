import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Output } from "../terminal/output.ts";

/** What `status` sees at one moment. */
export interface Look {
  value: unknown;
  text: () => string;
  /** The part that is worth printing again when it changes. Clocks are not. */
  news: unknown;
  live: boolean;
  exitCode: number;
}

/** Shows one look, or with an interval goes on until nothing is live. Gives the last exit code. */
export async function showLooks(
  look: () => Look | Promise<Look>,
  out: Output,
  intervalMs?: number,
): Promise<number> {
  let current = await look();
  if (intervalMs === undefined) {
    out.show(current.value, current.text);
    return current.exitCode;
  }
  const { createLiveRegion } = await import("./live-region.ts");
  const region =
    out.terminal && !out.json ? createLiveRegion(out, () => current.text().split("\n")) : undefined;
  const print = () => out.print(out.json ? JSON.stringify(current.value) : `${current.text()}\n`);
  for (let shown: Look | undefined; current.live && !out.closed.aborted; current = await look()) {
    if (region) region.draw();
    else if (out.json || !isDeepStrictEqual(shown?.news, current.news)) print();
    shown = current;
    await delay(intervalMs);
  }
  region?.close();
  print();
  return current.exitCode;
}

import { execFileSync } from "node:child_process";
import * as os from "node:os";
import { sum } from "./figures.ts";
import { PEER_VERSIONS } from "./peers.ts";

export function describeMachine(): string {
  const memory = `${Math.round(os.totalmem() / 2 ** 30)} GB`;
  const cores = `${os.availableParallelism()} cores (${os.cpus()[0]?.model.trim()})`;
  const git = /[\d.]+/.exec(execFileSync("git", ["--version"], { encoding: "utf8" }))?.[0];
  const peers = Object.entries(PEER_VERSIONS).map((peer) => peer.join(" "));
  const programs = [`Node ${process.versions.node}`, `git ${git}`, ...peers].join(", ");
  return `Measured on ${cores}, ${memory}, ${os.type()}. ${programs}.`;
}

/** Gives a function that says how busy the whole machine has been since now. */
export function watchLoad(): () => string {
  const before = sample();
  return () => {
    const after = sample();
    const busy = Math.round((100 * (after.busy - before.busy)) / (after.all - before.all));
    return `Load average: ${before.load} before, ${after.load} after. The cores were ${busy}% busy.`;
  };
}

function sample() {
  const cores = os.cpus().map(({ times }) => times);
  const busy = sum(cores.map(({ user, nice, sys, irq }) => user + nice + sys + irq));
  return {
    busy,
    all: busy + sum(cores.map(({ idle }) => idle)),
    load: os.loadavg()[0]?.toFixed(1),
  };
}

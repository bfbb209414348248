import { availableParallelism, cpus, freemem, totalmem } from "node:os";
import { setTimeout as delay } from "node:timers/promises";

const SAMPLE_MS = 150;
/** A program that has just started has not shown yet how many cores it takes. */
const IDLE_SAMPLES = 2;
const IDLE_CORES = 0.6;
const FREE_MEMORY_SHARE = 0.15;

/** Ends once the machine has a core and some memory to spare. */
export async function awaitSpareCapacity(signal: AbortSignal): Promise<void> {
  for (let idleSamples = 0; idleSamples < IDLE_SAMPLES;) {
    const before = cpuTimes();
    await delay(SAMPLE_MS, undefined, { signal });
    const after = cpuTimes();
    const busyCores =
      (cpus().length * (after.busy - before.busy)) / Math.max(after.all - before.all, 1);
    // macOS counts its caches as used, so the figure says little there.
    const hasMemory = process.platform !== "linux" || freemem() > FREE_MEMORY_SHARE * totalmem();
    idleSamples =
      availableParallelism() - busyCores >= IDLE_CORES && hasMemory ? idleSamples + 1 : 0;
  }
}

function cpuTimes() {
  const total = { busy: 0, all: 0 };
  for (const { times } of cpus()) {
    const busy = times.user + times.nice + times.sys + times.irq;
    total.busy += busy;
    total.all += busy + times.idle;
  }
  return total;
}

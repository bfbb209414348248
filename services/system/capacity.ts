import { EventEmitter, once } from "node:events";
import { availableParallelism, cpus, freemem, totalmem } from "node:os";
import { setImmediate } from "node:timers/promises";

const SAMPLE_MS = 150;
/** A program that has just started has not shown yet how many cores it takes. */
const IDLE_SAMPLES = 2;
const IDLE_CORES = 0.6;
const FREE_MEMORY_SHARE = 0.15;

/** Watches the machine while programs run, so that the answer is there when one more is to start. */
export class CapacityMeter {
  readonly #samples = new EventEmitter();
  #watched = 0;
  #idleSamples = 0;
  #timer: NodeJS.Timeout | undefined;

  async watch<T>(program: () => Promise<T>): Promise<T> {
    this.#watched++;
    this.#restart();
    try {
      return await program();
    } finally {
      if (--this.#watched === 0) clearInterval(this.#timer);
    }
  }

  /** Ends once the machine has a core and some memory to spare, beside a program that is watched. */
  async spare(signal: AbortSignal): Promise<undefined> {
    // A program that was started in the same step must be counted first.
    await setImmediate(undefined, { signal });
    while (this.#idleSamples < IDLE_SAMPLES) await once(this.#samples, "sample", { signal });
    this.#idleSamples = 0;
  }

  #restart(): void {
    clearInterval(this.#timer);
    this.#idleSamples = 0;
    let before = cpuTimes();
    this.#timer = setInterval(() => {
      const now = cpuTimes();
      this.#idleSamples = hadRoom(before, now) ? this.#idleSamples + 1 : 0;
      before = now;
      this.#samples.emit("sample");
    }, SAMPLE_MS);
  }
}

type CpuTimes = ReturnType<typeof cpuTimes>;

function hadRoom(before: CpuTimes, after: CpuTimes): boolean {
  const busyCores =
    (cpus().length * (after.busy - before.busy)) / Math.max(after.all - before.all, 1);
  // macOS counts its caches as used, so the figure says little there.
  const hasMemory = process.platform !== "linux" || freemem() > FREE_MEMORY_SHARE * totalmem();
  return availableParallelism() - busyCores >= IDLE_CORES && hasMemory;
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

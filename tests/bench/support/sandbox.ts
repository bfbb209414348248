import { type ChildProcess, spawn } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { createScratchProject, RAUF as BUNDLE } from "../../support/scratch-project.ts";

export const ROOT = path.resolve(import.meta.dirname, "../../..");
export const RAUF = [process.execPath, BUNDLE];

const TIME_LIMIT_MS = 900_000;

// Each sandbox listens for the exit, and many exist at once.
process.setMaxListeners(0);

export interface Exit {
  code: number | null;
  ms: number;
  /** Both streams. They go to a file, so that the benchmark spends no time on them meanwhile. */
  output(): string;
}

/** A scratch project that times the programs which it starts, and ends them when it is disposed of. */
export class Sandbox implements AsyncDisposable {
  readonly #project = createScratchProject({
    prefix: "rauf-bench-",
    folder: "projects/project",
    branch: "bench",
    env: { DO_NOT_TRACK: "1", NO_UPDATE_NOTIFIER: "1" },
    gitConfig: "[gc]\nautoDetach = false\n",
  });
  readonly scratch = this.#project.scratch;
  readonly bin = this.#project.bin;
  readonly git = this.#project.git;
  readonly commitAll = this.#project.commitAll;
  readonly path = this.#project.path;
  readonly write = this.#project.write;
  readonly #started: { child: ChildProcess; exit: Promise<Exit> }[] = [];
  readonly #clearUp = () => {
    for (const { child } of this.#started) child.kill("SIGKILL");
    this.#project.destroy();
  };

  constructor() {
    process.on("exit", this.#clearUp);
    this.write("README.md", "# A project\n");
  }

  start([program = "", ...args]: string[]) {
    const log = path.join(this.scratch, `output-${this.#started.length}`);
    const descriptor = fs.openSync(log, "w");
    const output = () => fs.readFileSync(log, "utf8");
    const begun = performance.now();
    const child = spawn(program, args, {
      cwd: this.#project.dir,
      env: this.#project.env,
      stdio: ["ignore", descriptor, descriptor],
      timeout: TIME_LIMIT_MS,
    });
    fs.closeSync(descriptor);
    const exit = new Promise<Exit>((resolve, reject) => {
      child.on("exit", (code) => resolve({ code, ms: performance.now() - begun, output }));
      child.on("error", reject);
    });
    this.#started.push({ child, exit });
    return { child, exit, output };
  }

  /** Runs rauf, which must end with this exit code. */
  async rauf(args: string[], expected = 0): Promise<Exit> {
    const exit = await this.start([...RAUF, ...args]).exit;
    if (exit.code === expected) return exit;
    throw new Error(`rauf ${args.join(" ")} exited ${exit.code}:\n${exit.output().slice(-1500)}`);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const { child } of this.#started) child.kill();
    await Promise.allSettled(this.#started.map(({ exit }) => exit));
    await fs.promises.rm(this.scratch, { recursive: true, force: true, maxRetries: 5 });
    process.off("exit", this.#clearUp);
  }
}

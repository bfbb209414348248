import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { formatJson } from "../../../services/system/json-file.ts";
import { systemTools } from "../../support/system-tools.ts";
import { check } from "./check.ts";

export const ROOT = path.resolve(import.meta.dirname, "../../..");
export const RAUF = [process.execPath, path.join(ROOT, "dist/rauf.js")];

const TIME_LIMIT_MS = 300_000;
const GIT_CONFIG = `[user]
name = Bench
email = bench@example.com
[init]
defaultBranch = bench
[gc]
autoDetach = false
`;

export interface Exit {
  code: number | null;
  ms: number;
  /** Both streams. They go to a file, so that the benchmark spends no time on them meanwhile. */
  output(): string;
}

/**
 * An empty git repository with a HOME of its own. Its PATH holds only the usual tools and `bin`,
 * so that no runner can reach an agent that is installed on the machine.
 */
export class Sandbox implements AsyncDisposable {
  readonly scratch = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rauf-bench-")));
  readonly dir = path.join(this.scratch, "projects/project");
  readonly bin = path.join(this.scratch, "bin");
  readonly #env = {
    PATH: `${this.bin}:${systemTools()}`,
    HOME: path.join(this.scratch, "home"),
    SCRATCH: this.scratch,
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
    DO_NOT_TRACK: "1",
    NO_UPDATE_NOTIFIER: "1",
  };
  readonly #started: { child: ChildProcess; exit: Promise<Exit> }[] = [];
  readonly #clearUp = () => {
    for (const { child } of this.#started) child.kill("SIGKILL");
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  };

  constructor() {
    process.on("exit", this.#clearUp);
    this.write(path.join(this.#env.HOME, ".gitconfig"), GIT_CONFIG);
    this.write("README.md", "# A project\n");
    this.git("init", "--quiet");
  }

  start([program = "", ...args]: string[]) {
    const log = path.join(this.scratch, `output-${this.#started.length}`);
    const descriptor = fs.openSync(log, "w");
    const output = () => fs.readFileSync(log, "utf8");
    const begun = performance.now();
    const child = spawn(program, args, {
      cwd: this.dir,
      env: this.#env,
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

  git(...args: string[]): string {
    const options = { cwd: this.dir, env: this.#env, maxBuffer: Infinity };
    return execFileSync("git", args, { ...options, encoding: "utf8", stdio: "pipe" });
  }

  commit(): void {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--allow-empty", "--message", "Set up");
  }

  path(file: string): string {
    return path.resolve(this.dir, file);
  }

  read(file: string): string {
    return fs.readFileSync(this.path(file), "utf8");
  }

  /** Writes text as it is and anything else as JSON. A file that starts with `#!` can be run. */
  write(file: string, content: unknown): void {
    const text = typeof content === "string" ? content : formatJson(content);
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const { child } of this.#started) child.kill();
    await Promise.allSettled(this.#started.map(({ exit }) => exit));
    await fs.promises.rm(this.scratch, { recursive: true, force: true, maxRetries: 5 });
    process.off("exit", this.#clearUp);
  }
}

export async function until<T>(what: string, look: () => T | undefined | false): Promise<T> {
  for (const deadline = Date.now() + 60_000; ; await delay(10)) {
    const found = look();
    if (found) return found;
    check(Date.now() < deadline, `Waited a minute for ${what}.`);
  }
}

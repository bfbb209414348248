import { randomUUID } from "node:crypto";
import { PassThrough } from "node:stream";
import { deferred } from "../system/deferred.ts";
import { runProcess } from "./run-process.ts";

/** Follows each script's output on both streams, with the exit code in three digits. */
const END = randomUUID();
const ENDING = new RegExp(`${END}(\\d{3})`);

interface Output {
  bytes: Buffer;
  /** -1 if the shell ended first. */
  exitCode: number;
}

/** A shell that runs one script after another. */
export class Shell {
  readonly #scripts = new PassThrough();
  readonly #stop = new AbortController();
  readonly #readers = [new OutputReader(), new OutputReader()] as const;
  readonly #exited = runProcess({
    binary: "/bin/sh",
    args: [],
    cwd: "/",
    input: this.#scripts,
    timeoutMs: Infinity,
    signal: this.#stop.signal,
    keepHelpers: true,
    onStdout: this.#readers[0].push,
    onStderr: this.#readers[1].push,
  }).then(({ startError = "" }) => {
    this.#stop.abort();
    this.#readers[0].cutShort("");
    this.#readers[1].cutShort(startError);
  });

  get hasEnded(): boolean {
    return this.#stop.signal.aborted;
  }

  async run(script: string) {
    const outputs = Promise.all([this.#readers[0].next(), this.#readers[1].next()]);
    this.#scripts.write(`${script}\nprintf ${END}%03d $?; printf ${END}000 >&2; cd /\n`);
    const [stdout, stderr] = await outputs;
    return { exitCode: stdout.exitCode, stdout: stdout.bytes, stderr: stderr.bytes };
  }

  /** Ends it with all that it is running. */
  readonly end = (): void => this.#stop.abort();

  /** Lets it exit, and leaves alone what its scripts have put in the background. */
  close(): Promise<void> {
    this.#scripts.end();
    return this.#exited;
  }
}

class OutputReader {
  #chunks: Buffer[] = [];
  /** The ending may be split between two chunks. */
  #lastText = "";
  #resolve: ((output: Output) => void) | undefined;

  next(): Promise<Output> {
    const { promise, resolve } = deferred<Output>();
    this.#resolve = resolve;
    return promise;
  }

  readonly push = (chunk: Buffer): void => {
    // Between two scripts, only something that was put in the background can write.
    if (!this.#resolve) return;
    this.#chunks.push(chunk);
    const text = this.#lastText + chunk.toString("latin1");
    this.#lastText = text.slice(-END.length - 2);
    const ending = ENDING.exec(text);
    if (!ending) return;
    const bytes = Buffer.concat(this.#chunks).subarray(0, ending.index - text.length);
    this.#settle({ bytes, exitCode: Number(ending[1]) });
  };

  cutShort(reason: string): void {
    this.#settle({ bytes: Buffer.concat([...this.#chunks, Buffer.from(reason)]), exitCode: -1 });
  }

  #settle(output: Output): void {
    this.#resolve?.(output);
    this.#resolve = undefined;
    this.#chunks = [];
    this.#lastText = "";
  }
}

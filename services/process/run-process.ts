import { once } from "node:events";
import type { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { execa } from "execa";
import { afterWakingTime } from "../system/timers.ts";
import { endTree } from "./end-tree.ts";
import { noteLeader, tagTree } from "./process-scope.ts";
import { processTable } from "./process-table.ts";

const TIMEOUT_GRACE_MS = 30_000;
const STOP_GRACE_MS = 2000;
const PIPE_GRACE_MS = 1000;

export interface ProcessRequest {
  binary: string;
  args: string[];
  cwd: string;
  /** Added to this process's environment. `undefined` removes a variable. */
  env?: Record<string, string | undefined>;
  /** Written to stdin, which is then closed. */
  input?: string | Uint8Array;
  timeoutMs: number;
  /** Ends the process tree, with a short grace. */
  signal?: AbortSignal;
  /** What asks it to end, if not SIGTERM. */
  stopSignal?: NodeJS.Signals;
  /** For git, which may start helpers that are meant to stay, such as `gpg-agent`. */
  keepHelpers?: boolean;
  /** The program ends when its child does, and SIGTERM would make it kill the child at once. */
  isWrapper?: boolean;
  onStdout?: (chunk: Buffer) => void;
  onStderr?: (chunk: Buffer) => void;
}

export interface ProcessEnding {
  /** -1 if the process did not start, or was ended by a signal. */
  exitCode: number;
  timedOut: boolean;
  durationMs: number;
  /** Why the process could not be started. */
  startError?: string;
  /** How many processes were still running when it exited by itself. */
  leftRunning: number;
}

/** Something that runs a process as `runProcess` does, such as in a workspace. */
export type StartProcess = (request: ProcessRequest) => Promise<ProcessEnding>;

/** Runs a process and streams its output. When this settles, nothing that it started is running. */
export async function runProcess(request: ProcessRequest): Promise<ProcessEnding> {
  const { signal, cwd } = request;
  signal?.throwIfAborted();
  const began = Date.now();
  const { env, tree } = tagTree();
  // In a session of its own, the child does not get the terminal's Ctrl-C: the runner decides.
  const child = execa(request.binary, request.args, {
    cwd,
    env: { ...request.env, ...env, PWD: cwd },
    detached: true,
    buffer: false,
    reject: false,
    encoding: "buffer",
    stdin: request.input === undefined ? "ignore" : "pipe",
  });
  if (child.pid === undefined) {
    const { originalMessage } = await child;
    return {
      exitCode: -1,
      timedOut: false,
      durationMs: 0,
      startError: originalMessage,
      leftRunning: 0,
    };
  }
  const leader = { pid: child.pid, startTime: processTable.find(child.pid)?.startTime ?? 0 };
  tree.leaders.push(leader);
  if (request.isWrapper) tree.wrapper = leader.pid;
  tree.stopSignal = request.stopSignal;
  tree.since = Math.max(tree.since, leader.startTime);
  const forget = request.keepHelpers ? undefined : noteLeader(leader);

  let timedOut = false;
  let ending: Promise<number> | undefined;
  const end = () => {
    ending ??= endTree(tree, () =>
      timedOut && !signal?.aborted ? TIMEOUT_GRACE_MS : STOP_GRACE_MS,
    );
    return ending;
  };
  const stop = () => void end();
  const cancelTimer = afterWakingTime(request.timeoutMs, () => {
    timedOut = true;
    stop();
  });
  signal?.addEventListener("abort", stop);

  let listenerFailure: { error: unknown } | undefined;
  const listen = (stream: Readable, listener?: (chunk: Buffer) => void) => {
    stream.on("data", (chunk: Buffer) => {
      try {
        listener?.(chunk);
      } catch (error) {
        listenerFailure ??= { error };
        stop();
      }
    });
    return finished(stream).catch(() => {});
  };
  const drained = Promise.all([
    listen(child.stdout, request.onStdout),
    listen(child.stderr, request.onStderr),
  ]);
  // A child may exit without reading its input.
  child.stdin?.on("error", () => {});
  child.stdin?.end(request.input);

  await once(child, "exit");
  const durationMs = Date.now() - began;
  cancelTimer();
  const exitedByItself = ending === undefined;
  const ended = await (request.keepHelpers ? ending : end());
  signal?.removeEventListener("abort", stop);
  forget?.();

  // Something that we could not end may hold the pipes open for ever.
  const pipeTimer = setTimeout(() => {
    setImmediate(() => [child.stdout, child.stderr].forEach((stream) => stream.destroy()));
  }, PIPE_GRACE_MS);
  await drained;
  clearTimeout(pipeTimer);
  if (listenerFailure) throw listenerFailure.error;
  return {
    exitCode: child.exitCode ?? -1,
    timedOut,
    durationMs,
    leftRunning: exitedByItself ? (ended ?? 0) : 0,
  };
}

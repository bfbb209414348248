import { setTimeout as delay } from "node:timers/promises";
import { RaufError } from "../../schemas/error.ts";
import { plain, tailOf } from "../../schemas/text.ts";
import { runProcess } from "../process/run-process.ts";

const TIME_LIMIT_MS = 10 * 60_000;
const LOCK_PATIENCE_MS = 30_000;
/** By default git syncs neither loose objects nor refs, and a power cut could lose them. */
const DURABLE = ["-c", "core.fsync=objects,reference"];
const HELD_LOCK = /(?:\/(?:index|HEAD|config|packed-refs)|refs\/\S+)\.lock': File exists/;
/** Its messages are read here, and quoted in rauf's own. */
const IN_ENGLISH = { LANGUAGE: "en" };

// A parent git process, such as a hook that starts rauf, would point every call at its own files.
export const WITHOUT_GIT_LOCATION = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_PREFIX: undefined,
};

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** `latin1` keeps every byte, for file names that are given back to git. */
  encoding?: "utf8" | "latin1";
}

export interface GitResult {
  ok: boolean;
  exitCode: number;
  timedOut: boolean;
  stdout: string;
  stderr: string;
}

/** Runs git and gives its output without the final newline. A failure is thrown. */
export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  const result = await tryGit(cwd, args, options);
  if (!result.ok) throw gitFailure(cwd, args, result);
  return result.stdout;
}

/** Runs git where a failure is one of the expected answers. It waits for another git's lock. */
export async function tryGit(
  cwd: string,
  args: string[],
  options: GitOptions = {},
): Promise<GitResult> {
  const deadline = Date.now() + LOCK_PATIENCE_MS;
  for (let pause = 10; ; pause = Math.min(pause * 2, 500)) {
    const result = await runGit(cwd, args, options);
    if (result.ok || !HELD_LOCK.test(result.stderr) || Date.now() > deadline) return result;
    await delay(pause, undefined, { signal: options.signal });
  }
}

/** The fields of output that was asked for with `-z`. */
export function fieldsOf(output: string): string[] {
  return output.split("\0").filter(Boolean);
}

async function runGit(cwd: string, args: string[], options: GitOptions): Promise<GitResult> {
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  const {
    exitCode,
    timedOut,
    startError = "",
  } = await runProcess({
    binary: "git",
    args: [...DURABLE, ...args],
    cwd,
    env: { ...WITHOUT_GIT_LOCATION, ...IN_ENGLISH, GIT_TERMINAL_PROMPT: "0", ...options.env },
    input: options.input,
    signal: options.signal,
    timeoutMs: options.timeoutMs ?? TIME_LIMIT_MS,
    keepHelpers: true,
    onStdout: (chunk) => stdout.push(chunk),
    onStderr: (chunk) => stderr.push(chunk),
  });
  return {
    ok: exitCode === 0,
    exitCode,
    timedOut,
    stdout: Buffer.concat(stdout).toString(options.encoding).replace(/\n$/, ""),
    stderr: startError + Buffer.concat(stderr).toString(),
  };
}

export function gitFailure(cwd: string, args: string[], result: GitResult): RaufError {
  const cause = result.timedOut
    ? "it did not end in time"
    : tailOf(result.stderr.trim(), 2000) || "it was ended";
  return new RaufError("GIT_FAILED", plain(`git ${args.join(" ")} failed in ${cwd}: ${cause}`));
}

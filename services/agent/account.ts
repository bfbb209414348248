import path from "node:path";
import type { Account, Environment, Host } from "../../providers/provider.ts";
import { OutputTail } from "../process/output-tail.ts";
import { runProcess } from "../process/run-process.ts";
import { readText } from "../system/files.ts";
import { firstOf, timeLimit } from "./abort-signals.ts";
import type { Agent } from "./agent-choice.ts";

const ANSWER_TIMEOUT_MS = 10_000;
const ANSWER_LIMIT = 16_384;

/** Asks the agent about its login. */
export async function accountOf(agent: Agent, cwd: string, signal?: AbortSignal): Promise<Account> {
  return (await agent.adapter.account?.(hostOf(agent, cwd, signal), agent.setup)) ?? {};
}

/** What an agent's environment has on top of ours. */
export async function environmentOf(
  agent: Agent,
  cwd: string,
  signal?: AbortSignal,
): Promise<Environment> {
  const env = baseEnvironment(agent);
  const key = agent.setup.strayKey;
  if (!key || !process.env[key]) return env;
  const { loggedIn } = await accountOf(agent, cwd, signal);
  return loggedIn ? { ...env, [key]: undefined } : env;
}

function baseEnvironment({ setup }: Agent): Environment {
  // With CLAUDECODE set, Claude Code takes itself for a nested session and may refuse to start.
  return { FORGE_INTERACTION: "non-interactive", CLAUDECODE: undefined, ...setup.env };
}

function hostOf(agent: Agent, cwd: string, signal?: AbortSignal): Host {
  const base = baseEnvironment(agent);
  return {
    env: { ...process.env, ...base },
    isRoot: process.getuid?.() === 0,
    readFile: (file) => readText(path.resolve(cwd, file)),
    async ask(args, env) {
      const [stdout, stderr] = [new OutputTail(ANSWER_LIMIT), new OutputTail(ANSWER_LIMIT)];
      if (signal?.aborted) return { stdout: "", stderr: "" };
      await runProcess({
        binary: agent.setup.binary,
        args,
        cwd,
        env: { ...base, ...env },
        // As a signal, the time limit has a short grace: there is no work to save.
        signal: firstOf(timeLimit(ANSWER_TIMEOUT_MS), signal),
        timeoutMs: Infinity,
        onStdout: stdout.push,
        onStderr: stderr.push,
      });
      return { stdout: stdout.text(), stderr: stderr.text() };
    },
  };
}

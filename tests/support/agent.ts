import path from "node:path";
import { onTestFinished, vi } from "vitest";
import type { AgentActivity } from "../../schemas/agent.ts";
import { resolveAgent } from "../../services/agent/agent-choice.ts";
import { type AgentRequest, runAgent } from "../../services/agent/run-agent.ts";
import { createSandbox } from "./project.ts";

/** A sandbox whose environment is this process's for the rest of the test, and nothing else is. */
export function enterSandbox(env: Record<string, string> = {}) {
  const sandbox = createSandbox();
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ ...sandbox.env, ...env })) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return sandbox;
}

/** A provider whose program is a shell script. */
export function scriptedAgent(provider: string, script: string, config = {}, env = {}) {
  const sandbox = enterSandbox(env);
  const program = path.join(sandbox.bin, "scripted");
  sandbox.write(program, `#!/bin/sh\n${script}\n`);
  const providerConfig = {
    [provider === "generic-cli" ? "binary" : "executable"]: program,
    ...config,
  };
  const agent = resolveAgent(provider, { rauf: true, options: { providerConfig } }, provider);
  const activity: AgentActivity[] = [];
  const run = (request: Partial<AgentRequest> = {}) =>
    runAgent(agent, {
      prompt: "The prompt",
      cwd: sandbox.dir,
      timeoutMs: 50_000,
      onActivity: (each) => each.kind !== "output" && activity.push(each),
      ...request,
    });
  return { ...sandbox, agent, activity, run };
}

/** Shell that prints these events as JSON lines. */
export function printing(...events: object[]): string {
  return `cat <<'END'\n${events.map((event) => JSON.stringify(event)).join("\n")}\nEND\n`;
}

/** Shell that prints what a real agent once printed. */
export function replaying(name: string): string {
  return `cat "${path.join(import.meta.dirname, "recordings", `${name}.ndjson`)}"\n`;
}

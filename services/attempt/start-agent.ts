import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import type { AgentResult } from "../../schemas/agent.ts";
import type { Agent } from "../agent/agent-choice.ts";
import { type AgentRequest, runAgent } from "../agent/run-agent.ts";
import { starterFor, variablesFor } from "../workspace/run-in.ts";
import { sandboxHint } from "../workspace/sandbox/status.ts";
import { locate, type Workspace } from "../workspace/workspace.ts";

/** Hands a workspace to an agent, until it has ended with all that it started. */
export async function runAgentIn(
  workspace: Workspace,
  agent: Agent,
  itemId: string,
  request: Omit<AgentRequest, "cwd" | "start">,
): Promise<AgentResult> {
  const cwd = locate(workspace, workspace.projectPath);
  mkdirSync(cwd, { recursive: true });
  const needs = agent.adapter.needs?.({ ...process.env, ...agent.setup.env });
  const result = await runAgent(
    {
      ...withProgramOf(workspace, agent),
      secrets: [...agent.secrets, ...workspace.settings.secrets],
    },
    {
      ...request,
      env: { OLDPWD: undefined, INIT_CWD: undefined, ...request.env },
      cwd,
      start: starterFor(workspace, itemId, needs),
      startEnv: variablesFor(workspace, itemId),
    },
  );
  const { signal, errorTail } = result;
  const withHint = async (text: string) =>
    [text, await sandboxHint(workspace.settings, text)].filter(Boolean).join(" ");
  if ("reason" in signal)
    return { ...result, signal: { ...signal, reason: await withHint(signal.reason) } };
  return signal.kind === "none" ? { ...result, errorTail: await withHint(errorTail) } : result;
}

/** A program that is named from the project's folder may be untracked, and so only in the checkout. */
function withProgramOf(workspace: Workspace, agent: Agent): Agent {
  const { binary } = agent.setup;
  const original = path.resolve(workspace.projectPath, binary);
  if (
    !binary.includes("/") ||
    existsSync(path.resolve(locate(workspace, workspace.projectPath), binary))
  )
    return agent;
  return { ...agent, setup: { ...agent.setup, binary: original } };
}

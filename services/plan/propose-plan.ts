import { readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import type { AgentActivity, AgentResult } from "../../schemas/agent.ts";
import { RaufError } from "../../schemas/error.ts";
import { tailOf } from "../../schemas/text.ts";
import { resolveAgent, runProviderOf } from "../agent/agent-choice.ts";
import { checkAgent } from "../agent/check-agent.ts";
import { siteOf } from "../attempt/site.ts";
import { runAgentIn } from "../attempt/start-agent.ts";
import { locate } from "../workspace/workspace.ts";
import { readMarker } from "../store/settings.ts";
import { remove, writeAtomic, isInside } from "../system/files.ts";
import { requireUserText } from "../system/user-text.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { type Plan, readPlan, savedPlanFile } from "./plan-file.ts";
import { PLAN_FILE, planPrompt } from "./plan-prompt.ts";
import { inProjectCopy } from "./project-copy.ts";

const ATTEMPTS = 3;

export interface PlanRequest {
  specFile?: string;
  goal?: string;
  agent?: string;
  model?: string;
  timeoutMinutes: number;
  signal?: AbortSignal;
  /** `fault` is why the attempt before was refused. */
  onAttempt?: (agentName: string, fault?: string) => void;
  onActivity?: (activity: AgentActivity) => void;
}

/** Has an agent propose items, and gives its faults back to it. The backlog is not changed. */
export async function proposePlan(store: BacklogStore, request: PlanRequest): Promise<Plan> {
  const { paths } = store;
  const { signal, onActivity } = request;
  const marker = readMarker(paths);
  const provider = runProviderOf(request.agent, marker);
  const agent = resolveAgent(provider, marker, provider);
  // The project's model is one of its own agent's.
  const model = request.model ?? (request.agent ? undefined : marker?.options?.model);
  const brief = {
    goal: request.goal,
    spec:
      request.specFile === undefined ? undefined : readSpec(request.specFile, paths.projectPath),
    verify: marker?.profile?.verify,
    existing: store.read().items,
  };

  const settings = {
    sandbox: marker?.options?.sandbox ?? "auto",
    verifyTimeoutMinutes: request.timeoutMinutes,
  };
  return inProjectCopy(siteOf(paths, marker ?? { rauf: true }, settings), async (workspace) => {
    const cwd = locate(workspace, paths.projectPath);
    const { available, detail = "" } = await checkAgent(agent, paths.projectPath);
    if (!available) throw new RaufError("AGENT_UNAVAILABLE", detail);
    const file = path.join(cwd, PLAN_FILE);
    remove(file);

    let fault: string | undefined;
    for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
      request.onAttempt?.(agent.displayName, fault);
      const result = await runAgentIn(workspace, agent, "plan", {
        prompt: planPrompt(brief, fault),
        model,
        timeoutMs: request.timeoutMinutes * 60_000,
        signal,
        onActivity,
      });
      const stopped = signal?.aborted ? "Planning was interrupted." : whyStopped(result);
      if (stopped) throw new RaufError("AGENT_FAILED", `${stopped}\nThe backlog was not changed.`);
      try {
        const plan = readPlan(store, file);
        if (plan) {
          writeAtomic(savedPlanFile(paths), readFileSync(file));
          return plan;
        }
        fault = `There is no ${PLAN_FILE}. The last output was: ${lastWords(result)}`;
      } catch (error) {
        if (!(error instanceof RaufError)) throw error;
        fault = error.message.replaceAll(file, PLAN_FILE);
      }
    }
    throw new RaufError(
      "AGENT_FAILED",
      `${agent.displayName} gave no valid plan in ${ATTEMPTS} attempts. ${fault}\nTry a narrower goal, or another --model.`,
    );
  });
}

function readSpec(file: string, projectPath: string) {
  const text = requireUserText(file);
  if (!text.trim())
    throw new RaufError("USAGE_ERROR", `${file} is empty. Describe the work in it.`);
  const real = file === "-" || file.startsWith("/dev/") ? "" : realpathSync(file);
  return {
    text,
    reference: isInside(projectPath, real) ? path.relative(projectPath, real) : undefined,
  };
}

/** Why another attempt would not help, if it would not. */
function whyStopped({ failure, timedOut, signal }: AgentResult): string | undefined {
  if (failure)
    return `The agent failed: ${failure.message}${"fix" in failure ? `\n${failure.fix}` : ""}`;
  if (timedOut) return "The agent ran out of time. Allow it more with --timeout.";
  return "reason" in signal ? `The agent made no plan: ${signal.reason}` : undefined;
}

function lastWords({ errorTail, textTail }: AgentResult): string {
  return tailOf(`${textTail}\n${errorTail}`.trim(), 1000) || "(none)";
}

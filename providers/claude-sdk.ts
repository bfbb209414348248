import * as z from "zod";
import {
  budgetOf,
  claudeNeeds,
  commandTimeLimits,
  KEY,
  ROOT_REFUSAL,
  rootHint,
} from "./claude-code.ts";
import { allNeeds } from "./needs.ts";
import { commandSetup, commonConfig, type Observation, type Provider } from "./provider.ts";
import { readClaude } from "./reading/claude-stream.ts";
import { byType, on } from "./reading/events.ts";
import { doneSignal, stopSignal } from "./reading/signal.ts";

export const SDK_PACKAGE = "@anthropic-ai/claude-agent-sdk";

/** The variable in which `rauf sdk-host` gets the options of one start for `query()`, as JSON. */
export const SDK_OPTIONS = "RAUF_SDK_OPTIONS";

export const signalShape = {
  signal: z.enum(["done", "blocked", "needs_human"]),
  reason: z.string().optional(),
};

const LOGIN = `Set ${KEY} to a valid key, or use your subscription with --agent claude-cli.`;

const readCall = on(
  { name: z.literal("mcp__rauf__rauf_signal"), input: z.object(signalShape) },
  ({ input: { signal, reason = "" } }): Observation => ({
    kind: "signal",
    signal: signal === "done" ? doneSignal(reason) : stopSignal(signal, reason),
  }),
);

/** The call is read from the stream, where it shows whether a sub-agent made it. */
const readSignal = byType({
  assistant: on(
    {
      parent_tool_use_id: z.null().optional(),
      message: z.object({ content: z.array(z.unknown()) }),
    },
    ({ message }) => message.content.flatMap(readCall),
  ),
});

/** The SDK runs in a second rauf process, `rauf sdk-host`, so that it is ended like any agent. */
export const claudeSdk: Provider = {
  id: "claude-sdk",
  displayName: "Claude Agent SDK",
  library: SDK_PACKAGE,
  install: `Install it beside rauf (npm install -g ${SDK_PACKAGE}) or in the project.`,
  login: LOGIN,
  pays: `The API key in ${KEY} pays, by the token.`,
  reportsCost: true,
  reportsTokens: true,
  hasEffort: true,
  narrates: true,
  stopSignal: "SIGINT",
  read: (event) => [...readClaude(event), ...readSignal(event)],
  hint: rootHint,
  needs: (env) => allNeeds(claudeNeeds(env), { variables: [SDK_OPTIONS, "NODE_PATH"] }),

  setUp(settings) {
    const config = commonConfig.parse(settings);
    const args = ["sdk-host", ...(config.executable ? ["--executable", config.executable] : [])];
    const setup = commandSetup(
      { ...config, executable: undefined, extraArgs: [] },
      { binary: "rauf", args, keyVariable: KEY },
    );
    return {
      ...setup,
      env: { ...setup.env, CLAUDE_CODE_OAUTH_TOKEN: undefined },
      startEnv: ({ timeoutMs, env, effort, maxCost, conversation }) => ({
        ...commandTimeLimits(timeoutMs, env),
        [SDK_OPTIONS]: JSON.stringify({
          effort,
          maxBudgetUsd: maxCost === undefined ? undefined : budgetOf(maxCost),
          resume: conversation,
        }),
      }),
    };
  },

  // With no key the SDK would use a stored subscription login, which Anthropic's terms forbid.
  async account({ env, isRoot }) {
    if (!env[KEY]) return { problem: `The Claude Agent SDK needs an API key. ${LOGIN}` };
    return isRoot && env.IS_SANDBOX !== "1" ? { problem: ROOT_REFUSAL } : {};
  },
};

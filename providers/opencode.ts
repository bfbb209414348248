import * as z from "zod";
import { allNeeds, anyVendor } from "./needs.ts";
import {
  commandSetup,
  commonConfig,
  option,
  type Provider,
  type ReportedError,
  type SandboxNeeds,
} from "./provider.ts";
import { windowOf } from "./reading/claude-stream.ts";
import { byType, conversationIn, count, maybe, on, said, toolOutput } from "./reading/events.ts";

const tokens = z.object({
  input: count,
  output: count,
  reasoning: count,
  cache: z.object({ read: count, write: count }).catch({ read: 0, write: 0 }),
});

const toolPart = z.object({
  callID: z.string(),
  tool: z.string(),
  state: z.object({ input: z.unknown().optional(), output: toolOutput }),
});

const error = z.object({
  name: z.string(),
  data: maybe(
    z.object({
      message: maybe(z.string()),
      statusCode: maybe(z.number()),
      responseHeaders: maybe(z.record(z.string(), z.string())),
    }),
  ),
});

const readSession = conversationIn("sessionID");
const readError = on({ error }, (event) => ({ kind: "error", error: errorOf(event.error) }));

export const opencode: Provider = {
  id: "opencode",
  displayName: "opencode",
  binaryName: "opencode",
  install: "Install it: npm install -g opencode-ai",
  login: "Log in: opencode auth login (or set your model provider's API key).",
  pays: "The subscription or key that opencode is set up with pays.",
  reportsCost: true,
  costCaveat:
    "opencode does not report what its sub-agents spend, so the real cost can pass --max-cost.",
  reportsTokens: true,
  hasEffort: true,

  setUp: (settings) =>
    commandSetup(commonConfig.parse(settings), {
      binary: "opencode",
      args: ["run", "--auto", "--format", "json"],
      startArgs: ({ effort, conversation }) => [
        ...option("--variant", effort),
        ...option("--session", conversation),
      ],
    }),

  needs: (env) =>
    allNeeds(
      settingsIn(`${env.XDG_CONFIG_HOME || "~/.config"}/opencode`),
      {
        write: [
          env.XDG_DATA_HOME || "~/.local/share",
          env.XDG_STATE_HOME || "~/.local/state",
          env.XDG_CACHE_HOME || "~/.cache",
        ].map((folder) => `${folder}/opencode`),
        hosts: ["opencode.ai", "models.dev"],
      },
      anyVendor(env),
    ),

  read: byType({
    step_start: readSession,
    text: on({ part: z.object({ text: z.string() }) }, ({ part }) => said(part.text)),
    // opencode reports a tool call only once it has finished.
    tool_use: on({ part: toolPart }, ({ part: { callID: id, tool, state } }) => [
      { kind: "tool_start", id, name: tool, input: state.input },
      { kind: "tool_end", id, output: state.output },
    ]),
    step_finish: on({ part: z.object({ tokens, cost: maybe(z.number()) }) }, ({ part }) => {
      const { input, cache, output, reasoning } = part.tokens;
      const inputTokens = input + cache.read + cache.write;
      return {
        kind: "spend",
        spend: { inputTokens, outputTokens: output + reasoning, costUsd: part.cost },
      };
    }),
    error: (event) => [...readSession(event), ...readError(event)],
  }),
};

function errorOf({ name, data }: z.infer<typeof error>): ReportedError {
  const facts = { message: data?.message ?? name, status: data?.statusCode };
  const header = (field: string) => data?.responseHeaders?.[`anthropic-ratelimit-unified-${field}`];
  if (header("status") !== "rejected") return facts;
  const window = windowOf(header("representative-claim") ?? "");
  return {
    ...facts,
    cause: "limit",
    window,
    resetsAt: Number(header("reset")) * 1000 || undefined,
  };
}

/** All of this folder is settings. opencode stops if it cannot write a missing `.gitignore` there. */
function settingsIn(folder: string): Partial<SandboxNeeds> {
  const blank = "node_modules\npackage.json\npackage-lock.json\nbun.lock\n.gitignore\n";
  return { frozen: [{ path: folder }, { path: `${folder}/.gitignore`, blank }] };
}

import * as z from "zod";
import { allNeeds, anyVendor, stateFolder, variablesLike } from "./needs.ts";
import { commandSetup, commonConfig, type Observation, option, type Provider } from "./provider.ts";
import { byType, conversationIn, count, maybe, on, said, toolOutput } from "./reading/events.ts";

const INSTALL = "npm install -g @earendil-works/pi-coding-agent";
const SETTINGS = [
  "settings.json",
  "AGENTS.md",
  "APPEND_SYSTEM.md",
  "SYSTEM.md",
  "extensions",
  "git",
  "npm",
  "prompts",
  "skills",
];
const SERVERS = { "models.json": "providers", "mcp.json": "mcpServers" };

const reply = z.object({
  role: z.literal("assistant"),
  content: z.array(z.unknown()).catch([]),
  stopReason: maybe(z.string()),
  rawStopReason: maybe(z.string()),
  errorMessage: z.string().catch("pi reported an error."),
  usage: maybe(
    z.object({
      input: count,
      cacheRead: count,
      cacheWrite: count,
      output: count,
      cost: maybe(z.object({ total: count })),
    }),
  ),
});

const readBlock = byType({
  text: on({ text: z.string() }, ({ text }) => said(text)),
  thinking: on({ thinking: z.string() }, ({ thinking }) => ({ kind: "thinking", text: thinking })),
});

export const pi: Provider = {
  id: "pi",
  displayName: "pi",
  binaryName: "pi",
  install: `Install it (on Node 22.19 or later): ${INSTALL}`,
  login: "Run pi and type /login, or set your model provider's API key.",
  pays: "The subscription or key that pi is set up with pays.",
  reportsCost: true,
  reportsTokens: true,
  hasEffort: true,

  setUp: (settings) =>
    commandSetup(commonConfig.parse(settings), {
      binary: "pi",
      args: ["-p", "--approve", "--mode", "json"],
      startArgs: ({ effort, conversation }) => [
        ...option("--thinking", effort),
        ...option("--session", conversation),
      ],
    }),

  needs: (env) =>
    allNeeds(
      stateFolder(env.PI_CODING_AGENT_DIR || "~/.pi/agent", SETTINGS, SERVERS),
      variablesLike(env, /^PI_/),
      anyVendor(env),
    ),

  read: byType({
    session: conversationIn("id"),
    // In JSON mode pi exits 0 after an API error: only the last reply's `stopReason` tells.
    message_end: on({ message: reply }, ({ message }) => {
      const seen: Observation[] = message.content.flatMap(readBlock);
      if (message.usage) {
        const { input, cacheRead, cacheWrite, output, cost } = message.usage;
        const inputTokens = input + cacheRead + cacheWrite;
        seen.push({
          kind: "spend",
          spend: { inputTokens, outputTokens: output, costUsd: cost?.total },
        });
      }
      if (message.stopReason === "error") {
        const cause = message.rawStopReason === "refusal" ? "refused" : undefined;
        seen.push({ kind: "error", error: { message: message.errorMessage, cause } });
      }
      return seen;
    }),
    tool_execution_start: on(
      { toolCallId: z.string(), toolName: z.string(), args: z.unknown().optional() },
      (event) => ({
        kind: "tool_start",
        id: event.toolCallId,
        name: event.toolName,
        input: event.args,
      }),
    ),
    tool_execution_end: on(
      { toolCallId: z.string(), result: maybe(z.object({ content: toolOutput })) },
      (event) => ({ kind: "tool_end", id: event.toolCallId, output: event.result?.content }),
    ),
    agent_settled: () => [{ kind: "finished" }],
  }),

  hint: (text) =>
    /Unknown options?: --approve|enableCompileCache/.test(text)
      ? `rauf needs pi 1.0 or later, on Node 22.19 or later: ${INSTALL}`
      : undefined,
};

import * as z from "zod";
import { allNeeds, stateFolder, variablesLike } from "./needs.ts";
import { commandSetup, commonConfig, option, type Provider } from "./provider.ts";
import { byType, count, maybe, on, said, toolOutput } from "./reading/events.ts";

/** A sub-agent's events have an `agentId`. */
const fromMainAgent = { agentId: z.null().optional() };
const statusCode = maybe(z.number());
/** Copilot puts this in the model's mouth, and exits 0. */
const FILTERED = /^The model returned no content because .{0,40}content filter/;
const SETTINGS = [
  "settings.json",
  "copilot-instructions.md",
  "agents",
  "extensions",
  "hooks",
  "installed-plugins",
  "skills",
];
const SERVERS = { "mcp-config.json": "mcpServers", "lsp-config.json": "lspServers" };

const modelMetrics = z.record(
  z.string(),
  z.object({ usage: z.object({ inputTokens: count, outputTokens: count }) }),
);

export const copilot: Provider = {
  id: "copilot",
  displayName: "GitHub Copilot CLI",
  binaryName: "copilot",
  install: "Install it: npm install -g @github/copilot",
  login: "Log in: copilot login (or set COPILOT_GITHUB_TOKEN).",
  pays: "The Copilot plan or key that Copilot CLI is set up with pays.",
  reportsCost: false,
  reportsTokens: true,
  hasEffort: true,

  setUp: (settings) => ({
    ...commandSetup(commonConfig.parse(settings), {
      binary: "copilot",
      args: ["--allow-all", "--no-ask-user", "--output-format", "json"],
      startArgs: ({ effort, usageFile, conversation, newConversation }) => [
        ...option("--reasoning-effort", effort),
        ...option("--usage-output-file", usageFile),
        ...option("--session-id", newConversation),
        // With `--session-id`, one that is gone would begin anew without a word.
        ...(conversation ? [`--resume=${conversation}`] : []),
      ],
      keyVariable: "COPILOT_GITHUB_TOKEN",
    }),
    namesConversation: true,
  }),

  needs(env) {
    // A token that can push is handed over only if Copilot may have no other.
    const hasOwnKey = env.COPILOT_GITHUB_TOKEN || env.COPILOT_PROVIDER_BASE_URL;
    return allNeeds(
      stateFolder(env.COPILOT_HOME || "~/.copilot", SETTINGS, SERVERS),
      { write: [`${env.XDG_CACHE_HOME || "~/.cache"}/copilot`] },
      variablesLike(env, /^(?:COPILOT_|GH_HOST$)/),
      { hosts: ["github.com", "api.github.com", "*.githubcopilot.com"] },
      hasOwnKey ? {} : { variables: ["GH_TOKEN", "GITHUB_TOKEN"], read: ["~/.config/gh"] },
    );
  },

  readUsage: on({ modelMetrics }, (file) => {
    const spend = { inputTokens: 0, outputTokens: 0 };
    for (const { usage } of Object.values(file.modelMetrics)) {
      spend.inputTokens += usage.inputTokens;
      spend.outputTokens += usage.outputTokens;
    }
    return { kind: "conversation_spend", spend };
  }),

  read: byType({
    "assistant.message": on(
      { ...fromMainAgent, data: z.object({ content: z.string() }) },
      ({ data: { content } }) =>
        FILTERED.test(content)
          ? { kind: "error", error: { message: content, cause: "refused" } }
          : said(content),
    ),
    "tool.execution_start": on(
      {
        data: z.object({
          toolCallId: z.string(),
          toolName: z.string(),
          arguments: z.unknown().optional(),
        }),
      },
      ({ data }) => ({
        kind: "tool_start",
        id: data.toolCallId,
        name: data.toolName,
        input: data.arguments,
      }),
    ),
    "tool.execution_complete": on(
      {
        data: z.object({
          toolCallId: z.string(),
          result: maybe(z.object({ content: toolOutput })),
          error: maybe(z.object({ message: z.string() })),
        }),
      },
      ({ data }) => ({
        kind: "tool_end",
        id: data.toolCallId,
        output: data.result?.content ?? data.error?.message,
      }),
    ),
    "model.call_failure": on(
      { data: z.object({ errorMessage: z.string(), statusCode }) },
      ({ data }) => ({
        kind: "retry",
        error: { message: data.errorMessage, status: data.statusCode },
      }),
    ),
    "session.error": on(
      { ...fromMainAgent, data: z.object({ message: z.string(), statusCode }) },
      // Whatever the server gave as its reason for a 403, Copilot says to check the key.
      ({ data: { message, statusCode: status } }) => ({
        kind: "error",
        error: { message, status, isVague: status === 403 },
      }),
    ),
    result: on({ sessionId: maybe(z.string()) }, ({ sessionId: name }) =>
      name ? [{ kind: "conversation", name }, { kind: "finished" }] : { kind: "finished" },
    ),
  }),
};

import * as z from "zod";
import { commandSetup, commonConfig, type Observation, type Provider } from "./provider.ts";
import { byType, count, maybe, on, said } from "./reading/events.ts";

const NETWORK_DENIED =
  /ENOTFOUND|EAI_AGAIN|ENETUNREACH|getaddrinfo|\bDNS\b|resolve host|name resolution|network (?:is unreachable|access)/i;
const ACTION_DENIED = /\bEPERM\b|\bEROFS\b|operation not permitted|read-only file system|bwrap:/i;
const TOOL_ITEMS = [
  "command_execution",
  "file_change",
  "mcp_tool_call",
  "collab_tool_call",
  "web_search",
];

const configSchema = commonConfig.extend({
  sandboxMode: z
    .enum(["read-only", "workspace-write", "danger-full-access"])
    .default("workspace-write"),
  networkAccess: z.boolean().default(true),
  approvalPolicy: z.string().min(1).default("never"),
});

const item = z.looseObject({
  id: z.string().catch(""),
  type: z.string(),
  text: z.string().catch(""),
  tool: maybe(z.string()),
  aggregated_output: maybe(z.string()),
  changes: maybe(z.array(z.unknown())),
});

export const codex: Provider = {
  id: "codex",
  aliases: ["openai-codex"],
  displayName: "Codex",
  binaryName: "codex",
  install: "Install it: npm install -g @openai/codex",
  login: "Log in: codex login (or set CODEX_API_KEY).",
  pays: "The plan or key that Codex is set up with pays.",
  reportsCost: false,
  reportsTokens: true,
  hasEffort: true,

  setUp(settings) {
    const config = configSchema.parse(settings);
    const { sandboxMode, approvalPolicy } = config;
    const confined = sandboxMode === "workspace-write";
    const network = confined ? config.networkAccess : sandboxMode === "danger-full-access";
    // `codex exec` ignores the top-level --ask-for-approval.
    const overrides = [
      `approval_policy=${JSON.stringify(approvalPolicy)}`,
      ...(confined ? [`sandbox_workspace_write.network_access=${network}`] : []),
    ];
    const args = [
      "exec",
      "--json",
      "--sandbox",
      sandboxMode,
      ...overrides.flatMap((setting) => ["-c", setting]),
    ];
    return {
      ...commandSetup(config, {
        binary: "codex",
        args,
        lastArgs: ["-"],
        keyVariable: "CODEX_API_KEY",
      }),
      policy: `sandbox=${sandboxMode} network=${network} approval=${approvalPolicy}`,
    };
  },

  read: byType({
    "item.started": on({ item }, (event) => toolStart(event.item)),
    "item.completed": on({ item }, ({ item: { id, type, text, aggregated_output: output } }) => {
      if (type === "agent_message") return said(text);
      if (type === "reasoning") return { kind: "thinking", text };
      return TOOL_ITEMS.includes(type) ? { kind: "tool_end", id, output } : [];
    }),
    // Only `turn.failed` is fatal.
    error: on({ message: z.string() }, (error) => ({ kind: "retry", error })),
    "turn.failed": on({ error: z.object({ message: z.string() }) }, ({ error }) => [
      { kind: "error", error },
      { kind: "finished" },
    ]),
    "turn.completed": on(
      { usage: maybe(z.object({ input_tokens: count, output_tokens: count })) },
      ({ usage }) => [
        {
          kind: "spend",
          spend: { inputTokens: usage?.input_tokens ?? 0, outputTokens: usage?.output_tokens ?? 0 },
        },
        { kind: "finished" },
      ],
    ),
  }),

  hint(text) {
    if (NETWORK_DENIED.test(text)) {
      return "Codex's sandbox may have denied network access: see providerConfig.networkAccess and sandboxMode in .rauf.json.";
    }
    return ACTION_DENIED.test(text)
      ? "Codex's sandbox may have denied this: see providerConfig.sandboxMode in .rauf.json."
      : undefined;
  },
};

function toolStart(started: z.infer<typeof item>): Observation[] {
  const { id, type, tool, changes } = started;
  if (!TOOL_ITEMS.includes(type)) return [];
  return [{ kind: "tool_start", id, name: tool ?? type, input: changes?.[0] ?? started }];
}

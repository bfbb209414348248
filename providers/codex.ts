import * as z from "zod";
import { allNeeds, stateFolder, variablesLike } from "./needs.ts";
import {
  commandSetup,
  commonConfig,
  type Environment,
  type Observation,
  option,
  type Provider,
} from "./provider.ts";
import { byType, conversationIn, maybe, on, said, tokenCounts } from "./reading/events.ts";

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

/** Where build tools keep what they download, besides the system's cache folder. */
const CACHES_IN_HOME = [
  ".npm",
  ".bun/install/cache",
  ".yarn/berry",
  ".local/share/pnpm/store",
  "Library/pnpm/store",
  "Library/Caches",
  "go/pkg",
  ".cargo/registry",
  ".cargo/git",
  ".gradle",
  ".m2/repository",
  ".nuget/packages",
];
const CACHE_VARIABLES = ["GOCACHE", "GOMODCACHE", "UV_CACHE_DIR", "PIP_CACHE_DIR"];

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
        startArgs: ({ env, effort, conversation }) => [
          ...(confined ? cacheFolders(env) : []).flatMap((folder) => ["--add-dir", folder]),
          ...option("-c", effort && `model_reasoning_effort=${JSON.stringify(effort)}`),
          ...option("resume", conversation),
          "-",
        ],
        keyVariable: "CODEX_API_KEY",
      }),
      // Codex opens only a folder that exists.
      folder: ({ env }) => systemCache(env),
      policy: `sandbox=${sandboxMode} network=${network} approval=${approvalPolicy}`,
    };
  },

  needs: (env) =>
    allNeeds(
      stateFolder(env.CODEX_HOME || "~/.codex", [
        "config.toml",
        "hooks.json",
        ".env",
        "AGENTS.md",
        "AGENTS.override.md",
        "plugins",
        "rules",
        "skills",
      ]),
      variablesLike(env, /^(?:CODEX_|OPENAI_|AZURE_OPENAI_)/),
      { hosts: ["*.openai.com", "chatgpt.com"] },
    ),

  read: byType({
    "thread.started": conversationIn("thread_id"),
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
    "turn.completed": on({ usage: maybe(tokenCounts) }, ({ usage: spend }) =>
      spend ? [{ kind: "conversation_spend", spend }, { kind: "finished" }] : { kind: "finished" },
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

/** Without these, `go vet`, `uv run` and `npm install` fail in Codex's sandbox. */
function cacheFolders(env: Environment): string[] {
  const named = CACHE_VARIABLES.flatMap((name) => (env[name]?.startsWith("/") && env[name]) || []);
  return [systemCache(env), ...CACHES_IN_HOME.map((name) => `${env.HOME}/${name}`), ...named];
}

function systemCache(env: Environment): string {
  return env.XDG_CACHE_HOME || `${env.HOME}/.cache`;
}

/** How each real agent is pointed at the mock model, with a made-up key and no telemetry. */
export interface RealAgent {
  /** Its entry in `node_modules`. */
  entry: string;
  env(url: string): Record<string, string>;
  /** Files under HOME. */
  files?(url: string, scratch: string): Record<string, unknown>;
  reports: { cost: boolean; resetTime: boolean };
}

export const KEY = "made-up-key-for-the-mock";
export const TOKEN = "made-up-login-for-the-mock";

/** The environment in which Claude Code has no login at all. */
export const claudeEnv = (url: string) => ({
  ANTHROPIC_BASE_URL: url,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_MAX_RETRIES: "0",
  DISABLE_AUTOUPDATER: "1",
});

export const REAL_AGENTS: Record<string, RealAgent> = {
  "claude-cli": {
    entry: ".bin/claude",
    env: (url) => ({ ...claudeEnv(url), CLAUDE_CODE_OAUTH_TOKEN: TOKEN }),
    reports: { cost: true, resetTime: true },
  },
  "claude-sdk": {
    entry: "@anthropic-ai/claude-agent-sdk",
    env: (url) => ({ ...claudeEnv(url), ANTHROPIC_API_KEY: KEY }),
    reports: { cost: true, resetTime: true },
  },
  codex: {
    entry: ".bin/codex",
    env: () => ({ CODEX_API_KEY: KEY }),
    // Around each command, Codex makes and removes an empty `.git` in every folder that it may write.
    // In /tmp, another test's Codex could remove it too early, and the command would not start.
    files: (url, scratch) => ({
      ".codex/config.toml": `openai_base_url = "${url}/v1"
chatgpt_base_url = "${url}/backend-api/"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
sandbox_workspace_write = { exclude_slash_tmp = true, writable_roots = ["${scratch}"] }
`,
    }),
    reports: { cost: false, resetTime: true },
  },
  gemini: {
    entry: ".bin/gemini",
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY }),
    files: () => ({
      ".gemini/settings.json": {
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      },
    }),
    reports: { cost: false, resetTime: false },
  },
  pi: {
    entry: ".bin/pi",
    env: () => ({
      ANTHROPIC_API_KEY: KEY,
      PI_OFFLINE: "1",
      PI_TELEMETRY: "0",
      PI_SKIP_VERSION_CHECK: "1",
    }),
    files: (url) => ({
      ".pi/agent/models.json": { providers: { anthropic: { baseUrl: url } } },
      ".pi/agent/settings.json": { retry: { maxRetries: 1, baseDelayMs: 1 } },
    }),
    reports: { cost: true, resetTime: true },
  },
  copilot: {
    entry: ".bin/copilot",
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_MODEL: "claude-sonnet-4-6",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_PROVIDER_API_KEY: KEY,
    }),
    reports: { cost: false, resetTime: true },
  },
  opencode: {
    entry: ".bin/opencode",
    env: (url) => ({
      ANTHROPIC_API_KEY: KEY,
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_PURE: "1",
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "anthropic/claude-sonnet-4-6",
        share: "disabled",
        enabled_providers: ["anthropic"],
        provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
      }),
      npm_config_offline: "true",
    }),
    reports: { cost: true, resetTime: true },
  },
};

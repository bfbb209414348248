// What is the same for Claude Code whether it is started as a command or through its SDK.
import { allNeeds, amazonCloud, googleCloud, stateFolder, variablesLike } from "./needs.ts";
import type { Environment, SandboxNeeds } from "./provider.ts";

export const KEY = "ANTHROPIC_API_KEY";

export const ROOT_REFUSAL =
  "Claude Code refuses to run as root with its permission prompts off, and nobody would be there to answer them. Run rauf as an ordinary user.";

const LONGEST_COMMAND_MS = 86_400_000;
const SETTINGS = [
  "settings.json",
  "CLAUDE.md",
  "agents",
  "commands",
  "hooks",
  "plugins",
  "rules",
  "skills",
];

export function rootHint(text: string): string | undefined {
  return text.includes("cannot be used with root") ? ROOT_REFUSAL : undefined;
}

/**
 * By itself Claude Code gives a command two minutes. Half of the attempt suits a slow test suite,
 * and leaves time to go on after a command that never ends.
 */
export function commandTimeLimits(timeoutMs: number, env: Environment): Environment {
  const longest = Math.ceil(Math.min(timeoutMs, LONGEST_COMMAND_MS));
  return {
    BASH_DEFAULT_TIMEOUT_MS: env.BASH_DEFAULT_TIMEOUT_MS ?? String(Math.ceil(longest / 2)),
    BASH_MAX_TIMEOUT_MS: env.BASH_MAX_TIMEOUT_MS ?? String(longest),
  };
}

/** Claude Code rejects a cap of nothing. */
export function budgetOf(maxCost: number): number {
  return Math.max(maxCost, 1e-6);
}

export function claudeNeeds(env: Environment): SandboxNeeds {
  return allNeeds(
    stateFolder(env.CLAUDE_CONFIG_DIR || "~/.claude", SETTINGS),
    // It names MCP servers, and is otherwise in HOME, which is read-only.
    env.CLAUDE_CONFIG_DIR ? stateFolder(env.CLAUDE_CONFIG_DIR, [".claude.json"]) : {},
    variablesLike(
      env,
      /^(?:ANTHROPIC_|CLAUDE_|BASH_\w+_(?:MS|LENGTH)$|MCP_|DISABLE_|MAX_\w+_TOKENS$)/,
    ),
    { variables: ["API_TIMEOUT_MS", "IS_SANDBOX"] },
    { hosts: ["api.anthropic.com", "claude.ai", "platform.claude.com"] },
    env.CLAUDE_CODE_USE_BEDROCK ? amazonCloud(env) : {},
    env.CLAUDE_CODE_USE_VERTEX ? googleCloud(env) : {},
  );
}

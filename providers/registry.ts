import { claudeCli } from "./claude-cli.ts";
import { claudeSdk } from "./claude-sdk.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { genericCli } from "./generic-cli.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import type { Provider } from "./provider.ts";

export const PROVIDERS: readonly Provider[] = [
  claudeCli,
  claudeSdk,
  codex,
  gemini,
  pi,
  copilot,
  opencode,
  genericCli,
];

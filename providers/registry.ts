import { RaufError } from "../schemas/error.ts";
import { claudeCli } from "./claude-cli.ts";
import { claudeSdk } from "./claude-sdk.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";
import { genericCli } from "./generic-cli.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";
import type { Provider } from "./provider.ts";

const providers: Provider[] = [
  claudeCli,
  claudeSdk,
  codex,
  gemini,
  pi,
  copilot,
  opencode,
  genericCli,
];

/** The built-in providers, then those that a program has added. */
export const PROVIDERS: readonly Provider[] = providers;

export function addProvider(provider: Provider): void {
  if (providers.some(({ id, aliases = [] }) => [id, ...aliases].includes(provider.id))) {
    throw new RaufError(
      "CONFLICT",
      `There is an agent "${provider.id}" already. Choose another id.`,
    );
  }
  providers.push(provider);
}

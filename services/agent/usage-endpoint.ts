import { homedir } from "node:os";
import path from "node:path";
import * as z from "zod";
import { maybe } from "../../providers/reading/events.ts";
import type { LimitWindow, UsageReading } from "../../schemas/agent.ts";
import { readToolConfig } from "../store/settings.ts";
import { readOwnJson } from "../system/json-file.ts";
import { firstOf, timeLimit } from "./abort-signals.ts";
import type { Agent } from "./agent-choice.ts";

const TIMEOUT_MS = 10_000;

const credentialsSchema = z.object({ claudeAiOauth: z.object({ accessToken: z.string() }) });
const windowSchema = maybe(
  z.object({ utilization: z.number(), resets_at: maybe(z.string().pipe(z.coerce.date())) }),
);
const usageSchema = z.object({ five_hour: windowSchema, seven_day: windowSchema });

/**
 * Asks Anthropic how much of the subscription is used. That takes Claude Code's login token, so it
 * is done only for a user who has turned it on. `undefined` means neither clear nor limited.
 */
export async function lookUpUsage(
  agent: Agent,
  signal?: AbortSignal,
): Promise<UsageReading[] | undefined> {
  // An agent that is billed by its key has no subscription to ask about.
  if (!agent.setup.strayKey || agent.setup.billsKey) return undefined;
  try {
    if (readToolConfig().usageEndpoint !== true) return undefined;
    const { env } = process;
    const token = env.CLAUDE_CODE_OAUTH_TOKEN ?? storedToken();
    // A gateway that has a credential of its own never gets the login's token.
    const hasOwnCredential = env.ANTHROPIC_API_KEY ?? env.ANTHROPIC_AUTH_TOKEN;
    if (!token || (env.ANTHROPIC_BASE_URL && hasOwnCredential)) return undefined;
    // Not the project's settings: the token goes only where the user's own environment sends it.
    const response = await fetch(
      `${env.ANTHROPIC_BASE_URL ?? "https://api.anthropic.com"}/api/oauth/usage`,
      {
        headers: { authorization: `Bearer ${token}`, "anthropic-beta": "oauth-2025-04-20" },
        redirect: "error",
        signal: firstOf(timeLimit(TIMEOUT_MS), signal),
      },
    );
    const usage = usageSchema.parse(await response.json());
    const readings = [...readingOf("5h", usage.five_hour), ...readingOf("7d", usage.seven_day)];
    return response.ok && readings.length > 0 ? readings : undefined;
  } catch {
    return undefined;
  }
}

function storedToken(): string | undefined {
  const folder = process.env.CLAUDE_CONFIG_DIR ?? path.join(homedir(), ".claude");
  return readOwnJson(path.join(folder, ".credentials.json"), credentialsSchema)?.claudeAiOauth
    .accessToken;
}

function readingOf(window: LimitWindow, used: z.infer<typeof windowSchema>): UsageReading[] {
  if (!used) return [];
  return [{ window, utilization: used.utilization, resetsAt: used.resets_at?.toISOString() }];
}

import * as z from "zod";
import { claudeAccount, HOW_TO_LOG_IN, UNATTENDED } from "./claude-account.ts";
import { budgetOf, claudeNeeds, commandTimeLimits, KEY, rootHint } from "./claude-code.ts";
import { commandSetup, commonConfig, option, type Provider } from "./provider.ts";
import { readClaude } from "./reading/claude-stream.ts";

const configSchema = commonConfig.extend({
  billing: z.enum(["login", "api-key"]).default("login"),
});

export const claudeCli: Provider = {
  id: "claude-cli",
  aliases: ["claude"],
  displayName: "Claude Code",
  binaryName: "claude",
  install: "Install it: npm install -g @anthropic-ai/claude-code",
  login: HOW_TO_LOG_IN,
  reportsCost: true,
  reportsTokens: true,
  hasEffort: true,
  stopSignal: "SIGINT",
  read: readClaude,
  hint: rootHint,
  account: claudeAccount,
  needs: claudeNeeds,

  setUp(settings) {
    const config = configSchema.parse(settings);
    const setup = commandSetup(config, {
      binary: "claude",
      args: [...UNATTENDED, "--output-format", "stream-json", "--verbose"],
      startArgs: ({ effort, maxCost, conversation }) => [
        ...option("--effort", effort),
        ...option("--max-budget-usd", maxCost === undefined ? undefined : `${budgetOf(maxCost)}`),
        ...option("--resume", conversation),
      ],
      keyVariable: KEY,
    });
    // A key in rauf's settings was meant for this agent, and `--settings` may name a gateway.
    const isChosen =
      KEY in setup.env || config.extraArgs.some((arg) => arg.startsWith("--settings"));
    return {
      ...setup,
      startEnv: ({ timeoutMs, env }) => commandTimeLimits(timeoutMs, env),
      costCap:
        Number(/--max-budget-usd[ =](\S+)/.exec(config.extraArgs.join(" "))?.[1]) || undefined,
      billsKey: config.billing === "api-key",
      strayKey: isChosen ? undefined : KEY,
    };
  },
};

import * as z from "zod";
import { tryParseJson } from "../schemas/json.ts";
import { type Account, commandSetup, commonConfig, type Host, type Provider } from "./provider.ts";
import { readClaude } from "./reading/claude-stream.ts";
import { maybe } from "./reading/events.ts";

const KEY = "ANTHROPIC_API_KEY";
const BASE_URL = "ANTHROPIC_BASE_URL";
/** Besides the user's own, the files in which Claude Code takes variables. */
const SETTINGS_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  "/etc/claude-code/managed-settings.json",
  "/Library/Application Support/ClaudeCode/managed-settings.json",
];
const UNATTENDED = ["-p", "--dangerously-skip-permissions"];
const LOGIN = `Log in: claude auth login (or set ${KEY}).`;

export const ROOT_REFUSAL =
  "Claude Code refuses to run as root with its permission prompts off, and nobody would be there to answer them. Run rauf as an ordinary user.";

const configSchema = commonConfig.extend({
  billing: z.enum(["login", "api-key"]).default("login"),
});

const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().catch(""),
  apiProvider: z.string().catch("firstParty"),
  subscriptionType: maybe(z.string()),
});

export const claudeCli: Provider = {
  id: "claude-cli",
  aliases: ["claude"],
  displayName: "Claude Code",
  binaryName: "claude",
  install: "Install it: npm install -g @anthropic-ai/claude-code",
  login: LOGIN,
  reportsCost: true,
  reportsTokens: true,
  hasEffort: true,
  read: readClaude,
  hint: rootHint,

  setUp(settings) {
    const config = configSchema.parse(settings);
    const args = [...UNATTENDED, "--output-format", "stream-json", "--verbose"];
    const setup = commandSetup(config, { binary: "claude", args, keyVariable: KEY });
    // A key in rauf's settings was meant for this agent, and `--settings` may name a gateway.
    const isChosen =
      KEY in setup.env || config.extraArgs.some((arg) => arg.startsWith("--settings"));
    return {
      ...setup,
      billsKey: config.billing === "api-key",
      strayKey: isChosen ? undefined : KEY,
    };
  },

  async account(host, setup) {
    const answer = await host.ask(["auth", "status"], { [KEY]: undefined });
    const status = statusSchema.safeParse(tryParseJson(answer.stdout)).data;
    if (!status) return {};
    const problem = await rootProblem(host);
    if (problem) return { problem };
    const prefersLogin = status.loggedIn && !setup.billsKey && setup.strayKey && !namesServer(host);
    if (host.env[KEY] && !prefersLogin) {
      return { pays: `The API key in ${KEY} pays, by the token.` };
    }
    if (setup.billsKey) {
      return { problem: `providerConfig.billing is "api-key", but there is no key. Set ${KEY}.` };
    }
    if (!status.loggedIn) return { problem: `Claude Code is not logged in. ${LOGIN}` };
    return { loggedIn: true, ...payer(status, host) };
  },
};

export function rootHint(text: string): string | undefined {
  return text.includes("cannot be used with root") ? ROOT_REFUSAL : undefined;
}

/** A key beside a base URL is that server's. Without the key, the server would get the login's token. */
function namesServer({ env, readFile }: Host): boolean {
  const files = [
    `${env.CLAUDE_CONFIG_DIR ?? `${env.HOME}/.claude`}/settings.json`,
    `${env.CLAUDE_CONFIG_DIR ?? env.HOME}/.claude.json`,
    ...SETTINGS_FILES,
  ];
  return Boolean(env[BASE_URL]) || files.some((file) => readFile(file)?.includes(`"${BASE_URL}"`));
}

/** Claude Code makes exceptions to its rule, so it is asked. With no prompt it stops either way. */
async function rootProblem(host: Host): Promise<string | undefined> {
  return host.isRoot ? rootHint((await host.ask(UNATTENDED)).stderr) : undefined;
}

function payer(status: z.infer<typeof statusSchema>, host: Host): Account {
  if (status.apiProvider !== "firstParty")
    return { pays: `Your ${status.apiProvider} account pays.` };
  if (!status.subscriptionType && !/claude\.ai|oauth/.test(status.authMethod)) {
    return { pays: "The account that Claude Code is logged in to pays, by the token." };
  }
  const plan = status.subscriptionType ? ` (${status.subscriptionType})` : "";
  const unused = host.env[KEY] ? `; ${KEY} is not used` : "";
  return { subscription: true, pays: `Your Claude subscription${plan} pays${unused}.` };
}

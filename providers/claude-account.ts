import * as z from "zod";
import { tryParseJson } from "../schemas/json.ts";
import { KEY, rootHint } from "./claude-code.ts";
import type { Account, Host, Setup } from "./provider.ts";
import { maybe } from "./reading/events.ts";

export const UNATTENDED = ["-p", "--dangerously-skip-permissions"];
export const HOW_TO_LOG_IN = `Log in: claude auth login (or set ${KEY}).`;

const TOKEN = "ANTHROPIC_AUTH_TOKEN";
/** Besides the user's own, the files in which Claude Code takes variables. */
const SETTINGS_FILES = [
  ".claude/settings.json",
  ".claude/settings.local.json",
  "/etc/claude-code/managed-settings.json",
  "/Library/Application Support/ClaudeCode/managed-settings.json",
];

const statusSchema = z.object({
  loggedIn: z.boolean(),
  authMethod: z.string().catch(""),
  apiProvider: z.string().catch("firstParty"),
  apiKeySource: maybe(z.string()),
  subscriptionType: maybe(z.string()),
});

type LoginStatus = z.infer<typeof statusSchema>;

/** Who pays for Claude Code, by what it says when it is asked without the key. */
export async function claudeAccount(host: Host, setup: Setup): Promise<Account> {
  const answer = await host.ask(["auth", "status"], { [KEY]: undefined });
  const status = statusSchema.safeParse(tryParseJson(answer.stdout)).data;
  if (!status) return {};
  const problem = await rootProblem(host);
  if (problem) return { problem };
  if (status.apiProvider !== "firstParty") {
    return { pays: `Your ${status.apiProvider} account pays.` };
  }
  // Claude Code calls this token a login too, and sends it in place of one.
  if (host.env[TOKEN] || (status.authMethod === "oauth_token" && isSet(TOKEN, host))) {
    return { pays: `The account behind ${TOKEN} pays.` };
  }
  const keyInSettings = status.apiKeySource === KEY || status.apiKeySource === "apiKeyHelper";
  const hasLogin = status.loggedIn && !keyInSettings;
  // A key beside a base URL is that server's. Without it, the server would get the login's token.
  const keyIsStray = setup.strayKey && !setup.billsKey && !isSet("ANTHROPIC_BASE_URL", host);
  if (host.env[KEY] && !(hasLogin && keyIsStray)) {
    return { pays: `The API key in ${KEY} pays, by the token.` };
  }
  if (keyInSettings) return { pays: "The API key in Claude Code's settings pays, by the token." };
  if (setup.billsKey) {
    return { problem: `providerConfig.billing is "api-key", but there is no key. Set ${KEY}.` };
  }
  if (!hasLogin) return { problem: `Claude Code is not logged in. ${HOW_TO_LOG_IN}` };
  return { loggedIn: true, ...loginPayer(status, host) };
}

/** Whether Claude Code gets a variable, from its environment or from its settings. */
function isSet(name: string, { env, readFile }: Host): boolean {
  const files = [
    `${env.CLAUDE_CONFIG_DIR ?? `${env.HOME}/.claude`}/settings.json`,
    `${env.CLAUDE_CONFIG_DIR ?? env.HOME}/.claude.json`,
    ...SETTINGS_FILES,
  ];
  return Boolean(env[name]) || files.some((file) => readFile(file)?.includes(`"${name}"`));
}

/** Claude Code makes exceptions to its rule, so it is asked. With no prompt it stops either way. */
async function rootProblem(host: Host): Promise<string | undefined> {
  return host.isRoot ? rootHint((await host.ask(UNATTENDED)).stderr) : undefined;
}

function loginPayer(status: LoginStatus, host: Host): Account {
  if (!status.subscriptionType && !/claude\.ai|oauth/.test(status.authMethod)) {
    return { pays: "The account that Claude Code is logged in to pays, by the token." };
  }
  const plan = status.subscriptionType ? ` (${status.subscriptionType})` : "";
  const unused = host.env[KEY] ? `; ${KEY} is not used` : "";
  return { subscription: true, pays: `Your Claude subscription${plan} pays${unused}.` };
}

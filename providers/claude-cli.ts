import * as z from "zod";
import { tryParseJson } from "../schemas/json.ts";
import { type Account, commandSetup, commonConfig, type Host, type Provider } from "./provider.ts";
import { readClaude } from "./reading/claude-stream.ts";
import { maybe } from "./reading/events.ts";

const KEY = "ANTHROPIC_API_KEY";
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
  read: readClaude,
  hint: rootHint,

  setUp(settings) {
    const config = configSchema.parse(settings);
    const args = [...UNATTENDED, "--output-format", "stream-json", "--verbose"];
    return {
      ...commandSetup(config, { binary: "claude", args, keyVariable: KEY }),
      yieldsToLogin: config.billing === "login" ? KEY : undefined,
    };
  },

  async account(host, setup) {
    const answer = await host.ask(["auth", "status"], { [KEY]: undefined });
    const status = statusSchema.safeParse(tryParseJson(answer.stdout)).data;
    if (!status) return {};
    const problem = await rootProblem(host);
    if (problem) return { problem };
    if (host.env[KEY] && !(status.loggedIn && setup.yieldsToLogin)) {
      return { pays: `The API key in ${KEY} pays, by the token.` };
    }
    if (!setup.yieldsToLogin) {
      return { problem: `providerConfig.billing is "api-key", but there is no key. Set ${KEY}.` };
    }
    if (!status.loggedIn) return { problem: `Claude Code is not logged in. ${LOGIN}` };
    return { loggedIn: true, ...payer(status, host) };
  },
};

export function rootHint(text: string): string | undefined {
  return text.includes("cannot be used with root") ? ROOT_REFUSAL : undefined;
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

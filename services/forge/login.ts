import { execa } from "execa";
import { RaufError } from "../../schemas/error.ts";
import { addressOf, repositoryOn } from "./address.ts";

const GITHUB = "https://github.com";

/** Each token is for one server, which the user names. A remote's URL can only select among them. */
const VARIABLES = [
  { kind: "gitea", token: "GITEA_TOKEN", server: "GITEA_SERVER_URL" },
  { kind: "gitea", token: "FORGEJO_TOKEN", server: "FORGEJO_SERVER_URL" },
  { kind: "github", token: "GH_TOKEN", otherwise: GITHUB },
  { kind: "github", token: "GITHUB_TOKEN", server: "GITHUB_SERVER_URL", otherwise: GITHUB },
  { kind: "github", token: "GH_ENTERPRISE_TOKEN", server: "GH_HOST" },
  { kind: "github", token: "GITHUB_ENTERPRISE_TOKEN", server: "GH_HOST" },
] as const;

export interface Login {
  kind: "github" | "gitea";
  /** The forge's web address, with no slash at the end. */
  server: string;
  owner: string;
  repo: string;
  token: string;
  /** The variable that held the token. Absent for the login of `gh`. */
  variable?: string;
}

const withheld = new Map<string, string>();

export const HOW_TO_LOG_IN =
  "For Gitea or Forgejo, set GITEA_SERVER_URL and GITEA_TOKEN. For GitHub Enterprise, run: gh auth login";

/** Absent when the remote is not known to be a forge. */
export async function findLogin(remoteUrl: string): Promise<Login | undefined> {
  withholdTokens();
  const address = await addressOf(remoteUrl);
  if (!address) return undefined;
  const candidates = VARIABLES.flatMap((row) => {
    const server = serverOf(row);
    const repository = repositoryOn(server, address);
    return repository ? [{ kind: row.kind, server, ...repository, variable: row.token }] : [];
  });
  for (const candidate of candidates) {
    const token = withheld.get(candidate.variable);
    if (token) return { ...candidate, token };
  }

  const server = `https://${address.hostname}`;
  const repository = repositoryOn(server, address);
  const token = repository && (await tokenOfGh(address.hostname));
  if (token) return { kind: "github", server, ...repository, token };

  const [known] = candidates;
  if (!known) return undefined;
  const orGh =
    known.kind === "github" ? `, or run: gh auth login --hostname ${address.hostname}` : ".";
  throw new RaufError(
    "USAGE_ERROR",
    `There is no login for ${known.server}. Set ${known.variable}${orGh}`,
  );
}

/**
 * Takes the tokens out of this process's environment, so that no agent, verify command or hook
 * inherits one. It also keeps `gh` from offering an enterprise token for any host that it is asked about.
 */
function withholdTokens(): void {
  for (const { token: variable } of VARIABLES) {
    const token = process.env[variable]?.trim();
    if (token) withheld.set(variable, token);
    delete process.env[variable];
  }
}

function serverOf(row: { token: string; server?: string; otherwise?: string }): string {
  const named = (row.server && process.env[row.server]) || row.otherwise;
  return named ? named.replace(/^(?!https?:\/\/)/, "https://").replace(/\/+$/, "") : "";
}

async function tokenOfGh(hostname: string): Promise<string | undefined> {
  const args = ["auth", "token", "--hostname", hostname];
  const { failed, stdout } = await execa("gh", args, { reject: false, timeout: 30_000 });
  return failed ? undefined : stdout.trim();
}

import { RaufError } from "../../schemas/error.ts";
import { git, tryGit } from "../git/git.ts";
import { addressOf } from "./address.ts";
import { createClient, type Surroundings } from "./api/client.ts";
import type { Forge } from "./api/forge.ts";
import { gitea } from "./api/gitea.ts";
import { github } from "./api/github.ts";
import { findLogin, type Login, withholdTokens } from "./login.ts";

export interface Remote extends Surroundings {
  /** The checkout's top. */
  top: string;
  name: string;
  /** Both are absent for a remote that is only git. */
  login?: Login;
  forge?: Forge;
}

/** The remote that `git push` would use, unless one is named. */
export async function openRemote(
  top: string,
  named: string | undefined,
  surroundings: Surroundings,
): Promise<Remote> {
  withholdTokens();
  const name = await chooseRemote(top, named);
  const address = await addressOf(await git(top, ["remote", "get-url", "--push", "--", name]));
  const login = address && (await findLogin(address));
  const remote = { top, name, notify: surroundings.notify, signal: surroundings.signal };
  if (!login) return remote;
  const client = createClient(login, surroundings);
  const forge = login.kind === "github" ? github(client, login, surroundings) : gitea(client);
  return { ...remote, login, forge };
}

export function requireForge({ name, forge }: Remote): Forge {
  if (forge) return forge;
  throw new RaufError(
    "USAGE_ERROR",
    `The remote ${name} is not a forge that rauf has a login for. ${HOW_TO_LOG_IN}`,
  );
}

export const HOW_TO_LOG_IN =
  "For Gitea or Forgejo, set GITEA_SERVER_URL and GITEA_TOKEN. For GitHub Enterprise, run: gh auth login";

async function chooseRemote(top: string, named: string | undefined): Promise<string> {
  const remotes = (await git(top, ["remote"])).split("\n").filter(Boolean);
  const branch = await git(top, ["branch", "--show-current"]);
  const preferred = named === undefined ? await preferredRemotes(top, branch, remotes) : [named];
  const chosen = preferred.find((name) => remotes.includes(name));
  if (chosen) return chosen;
  throw new RaufError(
    "GIT_NOT_READY",
    remotes.length === 0
      ? "The repository has no remote. Run: git remote add origin URL"
      : `Give --remote one of the repository's remotes: ${remotes.join(", ")}`,
  );
}

async function preferredRemotes(top: string, branch: string, remotes: string[]) {
  const keys = [`branch.${branch}.pushRemote`, "remote.pushDefault", `branch.${branch}.remote`];
  const settings = await Promise.all(keys.map((key) => tryGit(top, ["config", key])));
  return [
    ...settings.map(({ stdout }) => stdout),
    "origin",
    ...(remotes.length === 1 ? remotes : []),
  ];
}

import { RaufError } from "../../schemas/error.ts";
import { git, tryGit } from "../git/git.ts";
import { requireCheckout } from "../landing/readiness.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { createClient, type ClientOptions } from "./api/client.ts";
import type { Forge } from "./api/forge.ts";
import { gitea } from "./api/gitea.ts";
import { github } from "./api/github.ts";
import { findLogin, HOW_TO_LOG_IN, type Login } from "./login.ts";

export interface Destination extends ClientOptions {
  remote?: string;
  base?: string;
  /** For a push that nobody confirms: any other branch is refused. */
  agreedBranch?: string;
}

export interface Remote extends ClientOptions {
  /** The checkout's top. */
  top: string;
  name: string;
  /** Both are absent for a remote that is only git. */
  login?: Login;
  forge?: Forge;
}

/** The remote that `git push` would use, unless one is named. */
export async function openRemote(
  paths: BacklogPaths,
  { remote: named, notify, signal }: Destination,
): Promise<Remote> {
  const { top } = requireCheckout(paths);
  const name = await chooseRemote(top, named);
  const login = await findLogin(await git(top, ["remote", "get-url", "--push", "--", name]));
  const remote = { top, name, notify, signal };
  if (!login) return remote;
  const client = createClient(login, remote);
  const forge = login.kind === "github" ? github(client, login, remote) : gitea(client);
  return { ...remote, login, forge };
}

export function requireForge({ name, forge }: Remote): Forge {
  if (forge) return forge;
  throw new RaufError(
    "USAGE_ERROR",
    `The remote ${name} is not a forge that rauf has a login for. ${HOW_TO_LOG_IN}`,
  );
}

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

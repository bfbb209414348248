import { RaufError } from "../../schemas/error.ts";
import { plain, shellWord, tailOf } from "../../schemas/text.ts";
import { type GitResult, tryGit } from "../git/git.ts";
import { NO_HOOKS } from "../git/trees.ts";
import { redactor } from "../system/secrets.ts";
import { HOW_TO_LOG_IN, type Login } from "./login.ts";
import type { Remote } from "./remote.ts";

/** From curl and ssh, whose messages are not translated. */
const UNREACHABLE =
  /could not resolve|failed to connect|connection (refused|reset|timed out)|returned error: (429|5\d\d)/i;
const CREDENTIAL_HELPER =
  '!f() { echo username=x-access-token; echo "password=$RAUF_FORGE_TOKEN"; }; f';

/** The remote's refs that match, with their commits, and the branch that its HEAD names. */
export async function listRemoteRefs(remote: Remote, patterns: string[]) {
  const listing = await talk(remote, [
    "ls-remote",
    "--symref",
    "--",
    remote.name,
    "HEAD",
    ...patterns,
  ]);
  if (!listing.ok) throw remoteError(remote, `Could not read the remote ${remote.name}`, listing);
  const lines = [...listing.stdout.matchAll(/^(\w+)\t(.+)$/gm)];
  return {
    commits: new Map(lines.map(([, commit = "", ref = ""]) => [ref, commit])),
    defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing.stdout)?.[1],
  };
}

export async function fetchRefs(remote: Remote, refspecs: string[]): Promise<void> {
  const only = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];
  const result = await talk(remote, [
    ...NO_HOOKS,
    "fetch",
    "--quiet",
    ...only,
    "--",
    remote.name,
    ...refspecs,
  ]);
  if (!result.ok) throw remoteError(remote, `Could not fetch from ${remote.name}`, result);
}

export function diverged({ name }: Remote, branch: string): RaufError {
  return new RaufError(
    "CONFLICT",
    `${branch} on ${name} has commits that yours lacks, and rauf never forces a push. Merge them, then run the command again: git pull --no-rebase ${shellWord(name)} ${shellWord(branch)}`,
  );
}

/**
 * A token from a variable also serves git, for its own server only. The user's credential helpers
 * are off for that server, or they would store it.
 */
export function talk({ top, login, signal }: Remote, args: string[], input?: string) {
  if (!login?.variable) return tryGit(top, args, { signal, input });
  const helper = `credential.${new URL(login.server).origin}.helper`;
  const settings = ["-c", `${helper}=`, "-c", `${helper}=${CREDENTIAL_HELPER}`];
  return tryGit(top, [...settings, ...args], {
    signal,
    input,
    env: { RAUF_FORGE_TOKEN: login.token },
  });
}

export function remoteError(
  { login }: Remote,
  what: string,
  { stdout, stderr }: GitResult,
): RaufError {
  const said = redactor(login && [login.token])(plain(`${stderr}${stdout}`.trim()));
  const wantsLogin = /authentication failed|could not read username/i.test(said);
  const next = wantsLogin ? loginAdvice(login) : "Correct that, and run the command again.";
  return new RaufError(
    "GIT_FAILED",
    `${what}:\n${tailOf(said, 2000)}\n${next}`,
    UNREACHABLE.test(said) ? { retryInMs: 0 } : undefined,
  );
}

function loginAdvice(login: Login | undefined): string {
  if (!login) return `git has no login for it. ${HOW_TO_LOG_IN}`;
  return login.variable
    ? `The token in ${login.variable} may have expired. Set a new one, and run the command again.`
    : "git does not have the login of gh. Run: gh auth setup-git";
}

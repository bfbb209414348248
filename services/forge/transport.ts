import { RaufError } from "../../schemas/error.ts";
import { plain, shellWord, tailOf } from "../../schemas/text.ts";
import { type GitResult, tryGit } from "../git/git.ts";
import { redactor } from "../system/secrets.ts";
import type { Remote } from "./remote.ts";

/** From curl and ssh, whose messages are not translated. */
const UNREACHABLE =
  /could not resolve|failed to connect|connection (refused|reset|timed out)|returned error: (429|5\d\d)/i;
const CREDENTIAL_HELPER =
  '!f() { echo username=x-access-token; echo "password=$RAUF_FORGE_TOKEN"; }; f';

/** The remote's refs that match, with their commits, and the branch that its HEAD names. */
export async function listRefs(remote: Remote, patterns: string[]) {
  const listing = await talk(remote, [
    "ls-remote",
    "--symref",
    "--",
    remote.name,
    "HEAD",
    ...patterns,
  ]);
  if (!listing.ok) throw failure(remote, `Could not read the remote ${remote.name}`, listing);
  const lines = [...listing.stdout.matchAll(/^(\w+)\t(.+)$/gm)];
  return {
    commits: new Map(lines.map(([, commit = "", ref = ""]) => [ref, commit])),
    defaultBranch: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing.stdout)?.[1],
  };
}

export async function fetchRefs(
  remote: Remote,
  refspecs: string[],
  ...flags: string[]
): Promise<void> {
  const only = ["--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head"];
  const result = await talk(remote, [
    "fetch",
    "--quiet",
    ...only,
    ...flags,
    "--",
    remote.name,
    ...refspecs,
  ]);
  if (!result.ok) throw failure(remote, `Could not fetch from ${remote.name}`, result);
}

/** The only push. It names one commit and one ref, so no setting can add a ref to it or force it. */
export async function pushCommit(remote: Remote, commit: string, ref: string): Promise<void> {
  const result = await talk(remote, [
    "push",
    "--porcelain",
    "--no-follow-tags",
    "--",
    remote.name,
    `${commit}:${ref}`,
  ]);
  if (result.ok) return;
  const branch = ref.replace(/^refs\/heads\//, "");
  if (result.stdout.includes("[rejected]")) throw diverged(remote, branch);
  throw failure(remote, `Could not push ${branch} to ${remote.name}`, result);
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
function talk({ top, login, signal }: Remote, args: string[]): Promise<GitResult> {
  if (!login?.variable) return tryGit(top, args, { signal });
  const helper = `credential.${new URL(login.server).origin}.helper`;
  const settings = ["-c", `${helper}=`, "-c", `${helper}=${CREDENTIAL_HELPER}`];
  return tryGit(top, [...settings, ...args], { signal, env: { RAUF_FORGE_TOKEN: login.token } });
}

function failure({ login }: Remote, what: string, { stdout, stderr }: GitResult): RaufError {
  const said = redactor(login && [login.token])(plain(`${stderr}${stdout}`.trim()));
  const next =
    login?.variable && /authentication failed/i.test(said)
      ? `The token in ${login.variable} may have expired. Set a new one`
      : "Put that right";
  return new RaufError(
    "GIT_FAILED",
    `${what}:\n${tailOf(said, 2000)}\n${next}, and run the command again.`,
    UNREACHABLE.test(said) ? { retryInMs: 0 } : undefined,
  );
}

import path from "node:path";
import { RaufError } from "../../schemas/error.ts";
import type { RunFlags } from "../../schemas/run-options.ts";
import { shellWord } from "../../schemas/text.ts";
import { type BacklogPaths, commandFor } from "../store/paths.ts";
import { type Checkout, gitIn } from "../git/checkout.ts";
import { git, tryGit } from "../git/git.ts";
import { defaultBranches } from "./default-branch.ts";
import { notReady } from "./readiness.ts";

const REMOTE_PATIENCE_MS = 5000;

/** The branch that a new run works on. It is the current one, or does not exist yet. */
export async function chooseBranch(
  paths: BacklogPaths,
  checkout: Checkout,
  current: string,
  { createBranch, force }: RunFlags,
): Promise<string> {
  const { top } = checkout;
  const exists = async (name: string) =>
    (await tryGit(top, ["show-ref", "--verify", "--quiet", `refs/heads/${name}`])).ok;

  if (createBranch !== undefined && createBranch !== current) {
    if (!(await tryGit(top, ["check-ref-format", "--branch", createBranch])).ok) {
      const message = `${createBranch} cannot be the name of a branch. Give --create-branch another.`;
      throw new RaufError("USAGE_ERROR", message);
    }
    if (!(await exists(createBranch))) return createBranch;
    throw notReady(
      `The branch ${createBranch} exists already. Choose another name, or run: ${gitIn(checkout)} switch ${shellWord(createBranch)}`,
    );
  }
  if (force || createBranch !== undefined) return current;
  if (!(await defaultBranches(checkout)).includes(current)) return current;

  const folder = paths.root === paths.stateDir ? "" : path.basename(paths.root);
  const words = `${folder} ${new Date().toISOString().slice(0, 10)}`.match(/[\p{L}\d]+/gu) ?? [];
  const taken = await namesInUse(top);
  // git cannot have both a branch `rauf` and branches under `rauf/`.
  const stem = `rauf${taken.has("rauf") ? "-" : "/"}${words.join("-")}`;
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}-${number}`;
  return name;
}

/** Absent when HEAD is detached. */
export async function currentBranch(top: string): Promise<string | undefined> {
  return (await git(top, ["branch", "--show-current"])) || undefined;
}

export function headOfBranch({ top }: Checkout, branch: string): Promise<string> {
  return git(top, ["rev-parse", "--verify", `refs/heads/${branch}`]);
}

export function leftTheBranch(checkout: Checkout, branch: string, paths?: BacklogPaths): RaufError {
  const forget = paths ? `\nOr park its work and forget it: ${commandFor(paths, "reset")}` : "";
  return notReady(
    `The checkout is no longer on the run's branch. Run: ${gitIn(checkout)} switch ${shellWord(branch)}${forget}`,
  );
}

/** The branches here and on the remotes. A remote that does not answer counts with those it was last seen to have. */
async function namesInUse(top: string): Promise<Set<string>> {
  const remotes = (await git(top, ["remote"])).split("\n").filter(Boolean);
  const lists = await Promise.all([
    tryGit(top, ["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]),
    ...remotes.map((remote) =>
      tryGit(top, ["ls-remote", "--heads", "--", remote], { timeoutMs: REMOTE_PATIENCE_MS }),
    ),
  ]);
  const refs = lists.map(({ stdout }) => stdout).join("\n");
  return new Set(
    [...refs.matchAll(/refs\/(?:heads|remotes\/[^/]+)\/(.+)/g)].map(([, name = ""]) => name),
  );
}

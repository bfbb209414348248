import type { Checkout } from "../git/checkout.ts";
import { git, tryGit } from "../git/git.ts";

const USUAL_NAMES = ["main", "master", "develop", "trunk"];

/** The branches that work is merged into: those of the usual names, and what git's settings or a remote name. */
export async function defaultBranches({ top }: Checkout): Promise<string[]> {
  const [remote, configured] = await Promise.all([
    git(top, ["for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/*/HEAD"]),
    tryGit(top, ["config", "init.defaultBranch"]),
  ]);
  // In a clone of a checkout, the remote's HEAD is whatever was checked out there.
  const named = [...remote.split("\n"), configured.stdout].filter((name) =>
    /^(?!rauf[/-])./.test(name),
  );
  return [...USUAL_NAMES, ...named];
}

/** Where the checkout's branch left `base`, or else a default branch. Absent if it has no commit of its own. */
export async function branchStart(
  checkout: Checkout,
  base?: string,
): Promise<{ commit: string; time: number } | undefined> {
  const tips = base === undefined ? await defaultTips(checkout) : [base];
  const start = await tryGit(checkout.top, ["merge-base", "HEAD", ...tips]);
  if (!start.ok || start.stdout === (await git(checkout.top, ["rev-parse", "HEAD"])))
    return undefined;
  const seconds = await git(checkout.top, [
    "log",
    "-1",
    "--no-show-signature",
    "--format=%ct",
    start.stdout,
  ]);
  return { commit: start.stdout, time: Number(seconds) * 1000 };
}

async function defaultTips(checkout: Checkout): Promise<string[]> {
  const names = await defaultBranches(checkout);
  const refs = names.flatMap((name) => [`refs/heads/${name}`, `refs/remotes/*/${name}`]);
  return (await git(checkout.top, ["for-each-ref", "--format=%(objectname)", ...refs])).split("\n");
}

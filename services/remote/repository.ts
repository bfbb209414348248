import { RaufError } from "../../schemas/error.ts";
import { someOf } from "../../schemas/text.ts";
import type { Checkout } from "../git/checkout.ts";
import { fieldsOf, git } from "../git/git.ts";
import { VERSION } from "../system/version.ts";
import type { JobKind } from "./job.ts";

/** The content of these is in no commit of the repository, so it would stay behind on a worker. */
export const LIST_UNCARRIED = ["ls-files", "-z", "--", ".gitmodules", ":(attr:filter=lfs)"];

/** A clone, and the remote through which its trees reach the other clones. */
export interface Repository {
  top: string;
  remote: string;
  /** The same in every clone of the project, for one version of rauf. */
  queueOf: (kind: JobKind) => string;
}

export async function openRepository({ top }: Checkout): Promise<Repository> {
  const [names, firstCommit, isShallow, uncarried] = await Promise.all([
    git(top, ["remote"]),
    git(top, ["rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"]),
    git(top, ["rev-parse", "--is-shallow-repository"]),
    git(top, LIST_UNCARRIED),
  ]);
  if (uncarried !== "")
    throw refusal(
      `${cannotCarry(uncarried)} Run on one machine: rauf loop run, without --temporal`,
    );
  const remotes = names.split("\n");
  const remote = remotes.length === 1 ? names : remotes.find((name) => name === "origin");
  if (!remote)
    throw refusal("Trees reach workers through a git remote. Run: git remote add origin URL");
  if (isShallow === "true")
    throw refusal("A run and its workers need the whole history. Run: git fetch --unshallow");
  return { top, remote, queueOf: (kind) => `rauf-${VERSION}-${firstCommit.slice(0, 12)}-${kind}` };
}

export function cannotCarry(listed: string): string {
  return `Workers cannot carry submodules or Git LFS files: ${someOf(fieldsOf(listed))}.`;
}

const refusal = (message: string) => new RaufError("GIT_NOT_READY", message);

import type { Checkout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { isOn, readSettings } from "../git/settings.ts";

export interface CommitRequest {
  parent: string;
  tree: string;
  message: string;
}

/** A commit with the user's identity, signed if they sign. It is on no branch yet. */
export async function makeCommit(
  checkout: Checkout,
  { parent, tree, message }: CommitRequest,
): Promise<string> {
  const signing = isOn(await readSettings(checkout), "commit.gpgsign") ? ["--gpg-sign"] : [];
  return git(checkout.top, ["commit-tree", ...signing, "-p", parent, tree], {
    input: `${message.trimEnd()}\n`,
  });
}

import type { Checkout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { isOn, readSettings } from "../git/settings.ts";
import { NO_HOOKS } from "../git/trees.ts";
import { checkoutFiles } from "../store/checkout-files.ts";
import { remove } from "../system/files.ts";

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

/** A commit's tree with one file's text replaced. */
export async function withFile(checkout: Checkout, commit: string, name: string, text: string) {
  const index = checkoutFiles(checkout).scratchIndex;
  const inIndex = (...args: string[]) =>
    git(checkout.top, [...NO_HOOKS, "-c", "core.splitIndex=false", ...args], {
      env: { GIT_INDEX_FILE: index },
    });
  remove(`${index}.lock`);
  const [blob] = await Promise.all([
    git(checkout.top, ["hash-object", "-w", "--stdin", `--path=${name}`], { input: text }),
    inIndex("read-tree", commit),
  ]);
  const entry = `100644,${blob},${name}`;
  await inIndex("update-index", "--add", "--cacheinfo", entry);
  return { tree: await inIndex("write-tree"), entry };
}

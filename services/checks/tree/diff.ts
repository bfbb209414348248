import path from "node:path";
import type { Checkout } from "../../git/checkout.ts";
import { fieldsOf, git } from "../../git/git.ts";
import type { Patch } from "../../git/trees.ts";

/** A larger file is generated, and is read as empty. */
const LARGEST_TEXT = 1024 * 1024;

/** One side of the work. */
export interface Side {
  paths(): Promise<string[]>;
  /** The texts of those of the files that it has. */
  read(paths: string[]): Promise<Map<string, string>>;
}

export interface Diff {
  /** The project's folder from the top of the repository, or `.`. */
  project: string;
  /** A moved file is there under both its names. */
  changed: string[];
  before: Side;
  after: Side;
}

export async function readDiff(
  checkout: Checkout,
  projectPath: string,
  work: Patch,
): Promise<Diff> {
  const args = ["diff-tree", "-r", "--name-only", "-z", "--ignore-submodules=none"];
  return {
    project: path.relative(checkout.top, path.resolve(checkout.top, projectPath)) || ".",
    changed: fieldsOf(await git(checkout.top, [...args, work.base, work.tree])),
    before: sideOf(checkout.top, work.base),
    after: sideOf(checkout.top, work.tree),
  };
}

function sideOf(top: string, tree: string): Side {
  let listing: Promise<string> | undefined;
  return {
    paths: () =>
      (listing ??= git(top, ["ls-tree", "-r", "--name-only", "-z", tree])).then(fieldsOf),
    read: (paths) => readTexts(top, tree, paths),
  };
}

async function readTexts(top: string, tree: string, paths: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  const names = paths.filter((name) => !name.includes("\n"));
  if (names.length === 0) return texts;

  const input = names.map((name) => `${tree}:${name}\n`).join("");
  const output = await git(top, ["cat-file", "--batch"], { input, encoding: "latin1" });
  let start = 0;
  for (const name of names) {
    const end = output.indexOf("\n", start);
    const [, type, size] = /^\w+ (\w+) (\d+)$/.exec(output.slice(start, end)) ?? [];
    start = end + 1;
    if (size === undefined) continue;
    const bytes = Number(size) > LARGEST_TEXT ? "" : output.slice(start, start + Number(size));
    if (type === "blob") texts.set(name, Buffer.from(bytes, "latin1").toString());
    start += Number(size) + 1;
  }
  return texts;
}

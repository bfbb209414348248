// A workspace's own repository. It is written as files, so nothing of an earlier one lives on.
import * as fs from "node:fs";
import path from "node:path";
import type { Checkout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { type Setting, settingOf } from "../git/settings.ts";
import { AS_BYTES } from "../git/status.ts";
import { ifPresent, remove, writeInPlace } from "../system/files.ts";
import { type FileTree, indexOf } from "./workspace.ts";

/** Settings that lead to a remote, can hold a credential, or describe the user's own repository. */
const NOT_COPIED =
  /^(remote|branch|url|http|credential|include|includeif|extensions|maintenance|index|lfs\.(storage|.*url))\b|^core\.(bare|worktree|repositoryformatversion|fsmonitor|untrackedcache|splitindex|hookspath|logallrefupdates)$/;
/** What the git directory holds that a working tree needs, besides objects and refs. */
const COPIED_FILES = [
  "shallow",
  "info/exclude",
  "info/attributes",
  "info/sparse-checkout",
  "git-crypt",
];

export interface Head {
  commit: string;
  /** Without one, HEAD is detached. */
  branch?: string;
}

export const cloneOf = ({ directory }: FileTree) => path.join(directory, ".git");
/** The refs that the clone was given, as `packed-refs` has them. */
export const givenRefsOf = ({ records }: FileTree) => path.join(records, "refs");

/** The user's branches, tags and remote-tracking refs, as `packed-refs` has them. */
export function listRefs({ top }: Checkout): Promise<string> {
  const kinds = ["refs/heads", "refs/tags", "refs/remotes"];
  return git(top, ["for-each-ref", "--format=%(objectname) %(refname)", ...kinds], AS_BYTES);
}

/** It borrows the user's objects, has copies of their refs, and has no remote. */
export function writeClone(files: FileTree, head: Head, refs: string, settings: Setting[]): void {
  const { gitDir, commonDir } = files.checkout;
  const clone = cloneOf(files);
  remove(clone);
  fs.mkdirSync(path.join(clone, "refs"), { recursive: true });
  for (const file of [path.join(clone, "packed-refs"), givenRefsOf(files)]) {
    write(file, Buffer.from(refs && `${refs}\n`, "latin1"));
  }
  const branch = head.branch && `refs/heads/${head.branch}`;
  if (branch) write(path.join(clone, branch), `${head.commit}\n`);
  write(path.join(clone, "HEAD"), `${branch ? `ref: ${branch}` : head.commit}\n`);
  for (const name of COPIED_FILES) {
    const source = [gitDir, commonDir].map((folder) => path.join(folder, name)).find(fs.existsSync);
    if (source) fs.cpSync(source, path.join(clone, name), { recursive: true, dereference: true });
  }
  // git tells by an index's own time which of its entries it must check again.
  fs.cpSync(indexOf(files), path.join(clone, "index"), { preserveTimestamps: true });
  writeSettings(clone, files, settings);
}

/**
 * Replaces all that tells git what to run and where to look. After that the runner can read a
 * repository that an agent has had.
 */
export function writeSettings(clone: string, { checkout }: FileTree, settings: Setting[]): void {
  const format = settingOf(settings, "extensions.objectformat");
  const own = settings.filter(
    ({ scope, key }) =>
      !NOT_COPIED.test(key) && (/^(local|worktree)$/.test(scope) || key.startsWith("user.")),
  );
  const entries = [
    { key: "core.repositoryformatversion", value: format ? "1" : "0" },
    ...(format ? [{ key: "extensions.objectformat", value: format }] : []),
    ...own,
    { key: "core.logallrefupdates", value: "true" },
    { key: "gc.auto", value: "0" },
  ];
  for (const name of ["config", "config.worktree", "commondir", "objects/info"]) {
    ifPresent(() => remove(path.join(clone, name)));
  }
  write(path.join(clone, "config"), entries.map(configLines).join(""));
  write(
    path.join(clone, "objects/info/alternates"),
    `${path.join(checkout.commonDir, "objects")}\n`,
  );
}

/** Whether this is a repository of the workspace's own, and not a link to another. */
export function isOwnRepository(gitDir: string, { directory }: FileTree): boolean {
  const real = ifPresent(() => fs.realpathSync(path.join(gitDir, "objects")));
  return (
    real?.startsWith(`${fs.realpathSync(directory)}/`) === true &&
    fs.existsSync(path.join(gitDir, "HEAD"))
  );
}

function configLines({ key, value }: Omit<Setting, "scope">): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(key) ?? [];
  return `[${section}${subsection === undefined ? "" : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}\n`;
}

function write(file: string, content: string | Buffer): void {
  writeInPlace(file, content, { sync: false });
}

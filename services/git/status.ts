import { fieldsOf, git } from "./git.ts";

/** A path from the top of the working tree. */
export interface GitPath {
  path: string;
  /** The name's bytes, one to a character. A name need not be valid UTF-8. */
  bytes: string;
}

export interface Status {
  /** Absent before the first commit. */
  head?: string;
  /** Absent when HEAD is detached. */
  branch?: string;
  /** What differs from HEAD. */
  changes: (GitPath & { untracked: boolean })[];
}

/** For output with paths that are given back to git. */
export const AS_BYTES = { encoding: "latin1" } as const;

const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1, "#": 2 };

/** It leaves the index as it is, and so takes no lock. */
export async function statusOf(directory: string): Promise<Status> {
  const args = [
    ...["--no-optional-locks", "status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind"],
    ...["--no-renames", "--untracked-files=all", "--ignore-submodules=untracked"],
  ];
  const status: Status = { changes: [] };
  for (const line of fieldsOf(await git(directory, args, AS_BYTES))) {
    const words = line.split(" ");
    const [kind = "", header] = words;
    const name = pathFrom(words.slice(FIELDS_BEFORE_PATH[kind]).join(" "));
    if (kind !== "#") status.changes.push({ ...name, untracked: kind === "?" });
    else if (header === "branch.oid" && name.path !== "(initial)") status.head = name.path;
    else if (header === "branch.head" && name.path !== "(detached)") status.branch = name.path;
  }
  return status;
}

/**
 * The paths that are left out of git, as bytes. A folder that is left out whole ends with a slash,
 * and what it holds may be listed too.
 */
export async function listIgnored(directory: string, rules = "--exclude-standard") {
  const list = ["ls-files", "-z", "--others", "--ignored", "--directory", rules];
  return fieldsOf(await git(directory, list, AS_BYTES));
}

export function pathFrom(bytes: string): GitPath {
  return { path: toText(bytes), bytes };
}

export function named(path: string): GitPath {
  return { path, bytes: toBytes(path) };
}

export function toBytes(text: string): string {
  return Buffer.from(text).toString("latin1");
}

export function toText(bytes: string): string {
  return Buffer.from(bytes, "latin1").toString();
}

/** Paths as git reads them with `-z`. */
export function pathList(paths: Pick<GitPath, "bytes">[]): Buffer {
  return Buffer.from(paths.map(({ bytes }) => `${bytes}\0`).join(""), "latin1");
}

/** Whether a path is one of these, or lies in one that ends with a slash. */
export function pathTest(paths: string[]): (file: string) => boolean {
  const known = new Set(paths);
  return (file) =>
    known.has(file) ||
    [...file.matchAll(/\//g)].some(({ index }) => known.has(file.slice(0, index + 1)));
}

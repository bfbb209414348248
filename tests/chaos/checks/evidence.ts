import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { backlogSchema, type Item } from "../../../schemas/backlog.ts";
import type { Project } from "../project/project.ts";

export interface Commit {
  sha: string;
  parents: string[];
  subject: string;
  author: string;
  /** Empty if it is no item's. */
  itemId: string;
  changed: string[];
  /** All the files at the top of its tree. */
  files: string[];
}

/** What a run has left, read with git and from the files, and never through rauf. */
export interface Evidence {
  project: Project;
  items: Item[];
  /** The commits that the run's branch has on top of `main`, oldest first. */
  commits: Commit[];
  /** What each ref under `refs/rauf` holds. */
  refs: { name: string; files: string[] }[];
}

/** A check gives one sentence for each breach of a promise. */
export type Check = (evidence: Evidence) => Generator<string>;

export function gatherEvidence(project: Project): Evidence {
  const { gitLines } = project;
  const filesOf = (name: string) => gitLines("ls-tree", "--name-only", name);
  const format = "--format=%H|%P|%s|%an|%(trailers:key=Rauf-Item,valueonly,separator=%x2C)";
  const commits = gitLines("log", "--reverse", format, "main..HEAD").map((line) => {
    const [sha = "", parents = "", subject = "", author = "", itemId = ""] = line.split("|");
    const changed = gitLines("diff-tree", "-r", "--name-only", "--no-commit-id", sha);
    const files = filesOf(sha);
    return { sha, parents: parents.split(" "), subject, author, itemId, changed, files };
  });
  const names = gitLines("for-each-ref", "--format=%(refname)", "refs/rauf");
  const refs = names.map((name) => ({ name, files: filesOf(name) }));
  return { project, items: itemsOf(project), commits, refs };
}

export function itemsOf(project: Project): Item[] {
  return backlogSchema.parse(JSON.parse(project.read(".rauf/backlog.json"))).items;
}

/** The files in and below a folder of the repository. */
export function filesUnder({ dir }: Project, folder: string): string[] {
  if (!existsSync(path.join(dir, folder))) return [];
  return readdirSync(path.join(dir, folder), { recursive: true, encoding: "utf8" })
    .map((name) => path.join(folder, name))
    .toSorted();
}

/** The item that made a file. The agent starts each name with the id. */
export function makerOf(file: string): string | undefined {
  return /^(\d+)\./.exec(file)?.[1];
}

import { readdirSync } from "node:fs";
import path from "node:path";
import { backlogSchema, type Item } from "../../../schemas/backlog.ts";
import type { Project } from "../project/project.ts";

export interface Commit {
  sha: string;
  parents: string[];
  subject: string;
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
  /** What each ref under `refs/rauf` holds, oldest first for each item. */
  refs: { name: string; files: string[] }[];
}

/** A check gives one sentence for each breach of a promise. */
export type Check = (evidence: Evidence) => Generator<string> | AsyncGenerator<string>;

export async function gatherEvidence(project: Project): Promise<Evidence> {
  const filesOf = (name: string) => project.git("ls-tree", "--name-only", name);
  const format = "--format=%H|%P|%s|%(trailers:key=Rauf-Item,valueonly,separator=%x2C)";
  const log = await project.git("log", "--reverse", format, "main..HEAD");
  const commits = log.map(async (line) => {
    const [sha = "", parents = "", subject = "", itemId = ""] = line.split("|");
    const changed = await project.git("diff-tree", "-r", "--name-only", "--no-commit-id", sha);
    return {
      sha,
      parents: parents.split(" "),
      subject,
      itemId,
      changed,
      files: await filesOf(sha),
    };
  });
  const list = ["for-each-ref", "--sort=version:refname", "--format=%(refname)", "refs/rauf"];
  const refs = (await project.git(...list)).map(async (name) => {
    return { name, files: await filesOf(name) };
  });
  return {
    project,
    items: itemsOf(project),
    commits: await Promise.all(commits),
    refs: await Promise.all(refs),
  };
}

export function itemsOf(project: Project): Item[] {
  return backlogSchema.parse(JSON.parse(project.read(".rauf/backlog.json"))).items;
}

/** The files in and below a folder of the repository. */
export function filesUnder({ dir }: Project, folder: string): string[] {
  return readdirSync(path.join(dir, folder), { recursive: true, encoding: "utf8" })
    .map((name) => path.join(folder, name))
    .toSorted();
}

/** The item that made a file. The agent starts each name with the id. */
export function makerOf(file: string): string | undefined {
  return /^(\d+)\./.exec(file)?.[1];
}

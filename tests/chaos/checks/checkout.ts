import { readdirSync } from "node:fs";
import { SECRET } from "../project/user.ts";
import type { Evidence } from "./evidence.ts";

/** Holds at any moment: the user's files are intact, and no unverified edit is among them. */
export function* usersFiles({ project }: Pick<Evidence, "project">) {
  for (const [file, text] of project.user.files) {
    if (project.read(file) !== text) yield `the user's ${file} was changed or removed`;
  }
  const verified = new Set(project.ledger("verified").flatMap((line) => line.split(" ")));
  for (const file of readdirSync(project.dir).filter((name) => name.endsWith(".edit"))) {
    if (!verified.has(file)) yield `${file} is in the checkout, and was never verified`;
  }
}

export function* usersRepository({ project }: Evidence) {
  const { user, gitLines, git } = project;
  for (const name of user.changesInGit()) yield `there is a change in the user's ${name}`;
  // An answer that lets no item run is an edit of the backlog, which the next run commits.
  const onlyAnswered = project.read("../output").includes("Nothing to resume: no item can run");
  const status = gitLines("status", "--porcelain").filter(
    (line) => !(onlyAnswered && line === " M .rauf/backlog.json"),
  );
  if (status.join() !== user.status.join()) yield `git status says: ${status.join(", ")}`;
  const branches = gitLines("branch", "--list", "rauf/*");
  if (!/^\* [^,]+$/.test(branches.join())) yield `rauf's branches are ${branches.join()}`;
  const locks = readdirSync(project.path(".git")).filter((name) => name.endsWith(".lock"));
  if (locks.length > 0) yield `git is left locked: ${locks.join(", ")}`;
  // It fails if a ref or the index names an object that is gone.
  git("fsck", "--connectivity-only", "--no-dangling");
}

export function* secrets({ project }: Pick<Evidence, "project">) {
  const objects = project.git("cat-file", "--batch-all-objects", "--batch", "--unordered");
  if (objects.includes(SECRET)) yield "the key from .env is in git's object store";
}

/** Agents and verify each have folders of their own, which no other item has spoilt. */
export function* workspaces({ project }: Evidence) {
  yield* project.ledger("complaints");
  const agents = new Set(project.ledger("agents-folders"));
  if (agents.has(project.dir)) yield "an agent worked in the checkout";
  for (const folder of new Set(project.ledger("verify-folders"))) {
    if (agents.has(folder) || folder === project.dir) yield `verify ran in ${folder}`;
  }
}

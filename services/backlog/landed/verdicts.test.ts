import { expect, test } from "vitest";
import { createProject, item } from "../../../tests/support/project.ts";
import { resolvePaths } from "../../store/paths.ts";
import { readItemCommits } from "../item-commits.ts";
import { trailersOf } from "../trailers.ts";
import { asRejected } from "../transitions.ts";
import { askGit } from "./verdicts.ts";

/** Item 000 has landed on main, and 001 and 002 on the branch rauf/night. */
function afterNight() {
  const project = createProject();
  const land = (id: string) => {
    project.write(`${id}.txt`, id);
    project.commitAll(`Item ${id}\n\n${trailersOf({ backlog: ".rauf", itemId: id, runId: "1" })}`);
    const completedAt = project.git("log", "-1", "--format=%aI");
    return item(id, { status: "done", completedAt });
  };
  const first = land("000");
  project.git("switch", "--quiet", "--create", "rauf/night");
  const items: any[] = [first, land("001"), land("002")];
  const paths = resolvePaths(project.dir);
  const verdicts = async (among = items) =>
    (await askGit(paths, among)).map(({ item: { id }, kind }) => `${id} ${kind}`);
  return { ...project, paths, items, verdicts };
}

const MERGES = {
  "a merge": (git) => git("merge", "--no-ff", "--no-edit", "rauf/night"),
  "git's squash": (git) => git("merge", "--squash", "rauf/night") + git("commit", "--no-edit"),
  "a forge's squash"(git) {
    const messages = git("log", "--reverse", "--format=* %B", "main..rauf/night");
    git("merge", "--squash", "rauf/night");
    git("commit", "--message", `The night (#7)\n\n${messages}`);
  },
};

test.for(Object.keys(MERGES))(
  "a revert of %s rejects its items alone, until it is reverted itself",
  async (name) => {
    const { git, paths, items, verdicts } = afterNight();
    git("switch", "--quiet", "main");
    MERGES[name](git);
    const commits = await readItemCommits(paths, items);
    expect(await verdicts()).toEqual([]);
    git("revert", "--no-edit", "--mainline", "1", "HEAD");
    expect(await verdicts()).toEqual(["001 reverted", "002 reverted"]);

    const rejected = [items[0], ...items.slice(1).map((one) => asRejected(one, "Reverted"))];
    expect(await verdicts(rejected)).toEqual([]);
    git("revert", "--no-edit", "HEAD");
    expect(await verdicts(rejected)).toEqual(["001 restored", "002 restored"]);
    // What `reject` would revert: never a squash, which has the work of other items.
    expect(await readItemCommits(paths, items)).toEqual(commits);
  },
);

test("a reverted squash that quotes no message is known by the backlog that it takes back", async () => {
  const { git, write, commitAll, items, verdicts } = afterNight();
  const save = (message: string, all: object[]) => {
    write(".rauf/backlog.json", { project: "test", description: "", items: all });
    commitAll(message);
  };
  const pending = [items[0], item("001"), item("002")];
  git("switch", "--quiet", "main");
  save("Plan", pending);
  save("Done by hand", items);
  git("revert", "--no-edit", "HEAD");
  git("merge", "--squash", "rauf/night");
  git("branch", "-D", "rauf/night");
  expect(await verdicts(pending)).toEqual([]);

  save("The night (#1)", items);
  git("revert", "--no-edit", "HEAD");
  expect(await verdicts(pending)).toEqual(["001 reverted", "002 reverted"]);
  git("revert", "--no-edit", "HEAD");
  expect(await verdicts()).toEqual([]);
});

/** As after `install --local`. `night` lands items on a branch, which is squashed as Gitea does and deleted. */
function withoutCommittedBacklog() {
  const project = createProject();
  const { git, write, commitAll } = project;
  git("rm", "--quiet", "-r", "--cached", ".rauf");
  write(".git/info/exclude", ".rauf/");
  commitAll("Keep rauf out");
  const items: any[] = [];
  function night(edits: Record<string, Record<string, string | null>>) {
    git("switch", "--quiet", "--create", "rauf/night");
    for (const [id, files] of Object.entries(edits)) {
      for (const [file, text] of Object.entries(files)) {
        if (text === null) git("rm", "--quiet", file);
        else write(file, text);
      }
      commitAll(`Item ${id}\n\n${trailersOf({ backlog: ".rauf", itemId: id, runId: "1" })}`);
      items.push(item(id, { status: "done", completedAt: git("log", "-1", "--format=%aI") }));
    }
    git("switch", "--quiet", "main");
  }
  function squash() {
    git("merge", "--squash", "rauf/night");
    commitAll("The night (#1)");
    git("branch", "-D", "rauf/night");
  }
  const verdicts = async (among = items) =>
    (await askGit(resolvePaths(project.dir), among)).map(
      ({ item: { id }, kind }) => `${id} ${kind}`,
    );
  return { ...project, items, night, squash, verdicts };
}

test("without a committed backlog, a reverted squash that quotes no message is known by its files", async () => {
  const { git, items, night, squash, verdicts } = withoutCommittedBacklog();
  night({ "001": { shared: "1" } });
  squash();
  night({ "002": { shared: "2", draft: "2" }, "003": { shared: "3", draft: null } });
  squash();
  expect(await verdicts()).toEqual([]);
  git("revert", "--no-edit", "HEAD");
  expect(await verdicts()).toEqual(["002 reverted", "003 reverted"]);

  git("revert", "--no-edit", "HEAD");
  const rejected = [items[0], ...items.slice(1).map((one) => asRejected(one, "Reverted"))];
  expect(await verdicts(rejected)).toEqual(["002 restored", "003 restored"]);
});

test("the revert of a commit that has only a part of an item's change rejects nothing", async () => {
  const { git, write, commitAll, night, verdicts } = withoutCommittedBacklog();
  night({ "001": { same: "1", more: "1" } });
  write("same", "1");
  commitAll("By hand");
  git("revert", "--no-edit", "HEAD");
  git("commit", "--allow-empty", "--message", `Undo\n\nThis reverts commit ${"a".repeat(40)}.`);
  expect(await verdicts()).toEqual(["001 elsewhere"]);
});

test("commits are found whatever kind of pattern the user's git greps for", async () => {
  const { git, verdicts } = afterNight();
  git("config", "grep.patternType", "fixed");
  git("revert", "--no-edit", "HEAD");
  expect(await verdicts()).toEqual(["002 reverted"]);
});

test("a commit that only a pushed part of this branch still has is not done elsewhere", async () => {
  const { git, verdicts } = afterNight();
  git("update-ref", "refs/remotes/origin/rauf/night--part-002", "HEAD");
  git("reset", "--quiet", "--hard", "HEAD^");
  expect(await verdicts()).toEqual(["002 left"]);
});

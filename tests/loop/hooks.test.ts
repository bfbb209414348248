import { expect, test } from "vitest";
import { createProject, item } from "../support/project.ts";

test("a hook's refusal goes to the retry, and the refused files to no other commit", async () => {
  const project = createProject({ items: [item("bad"), item("good")] });
  project.hook("pre-commit", "test ! -e bad.txt || { echo bad.txt is forbidden; exit 1; }");
  expect((await project.run("--retries", "2")).code).toBe(5);
  expect(project.prompt("bad", 2)).toContain("bad.txt is forbidden");
  expect([project.landed(), project.filesOf("good")]).toEqual([["good"], ["good.txt"]]);
});

test("a hook that refuses the message costs no retry, and the work lands once it relents", async () => {
  const project = createProject({ items: [item("1"), item("2")] });
  project.hook("commit-msg", 'grep -q ^feat "$1" || { echo It must start with feat; exit 1; }');
  expect((await project.run()).stdout).toMatch(/options.commitMessage[^]*start with feat/);
  expect([project.landed(), project.state().deferredItems.length]).toEqual([[], 2]);
  project.remove(".git/hooks/commit-msg");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.filesOf("1"), project.filesOf("2")]).toEqual([["1.txt"], ["2.txt"]]);
  expect(project.spawns()).toHaveLength(2);
});

test("a hook sees no unstaged change of rauf's, and the commit calls the item done", async () => {
  const project = createProject();
  project.hook("pre-commit", "git diff --exit-code && git add --all");
  expect((await project.run()).code).toBe(0);
  expect(project.git("log", "-1", "--patch")).toMatch(/\[rauf\] 001[^]*"status": "done"/);
  expect(project.git("ls-files", "-v", ".rauf/backlog.json")).toMatch(/^H /);
});

test("what a hook adds to a commit is verified before it lands", async () => {
  const project = createProject({
    items: [item("ok"), item("spoilt")],
    files: { stamps: "" },
    verify: "! grep spoilt stamps",
  });
  project.hook(
    "pre-commit",
    '[ -z "$RAUF_ITEM_ID" ] || { echo "$RAUF_ITEM_ID" >> stamps; git add stamps; }',
  );
  expect((await project.run("--retries", "1")).code).toBe(5);
  expect([project.landed(), project.read("stamps")]).toEqual([["ok"], "ok\n"]);
  expect(project.isClean()).toBe(true);
});

test("a key that cannot sign halts the run, and the work lands later without another agent", async () => {
  const project = createProject();
  project.git("config", "commit.gpgSign", "true");
  project.git("config", "gpg.program", "false");
  expect((await project.run()).code).toBe(1);
  expect(project.statuses()).toEqual({ "001": "pending" });
  project.git("config", "commit.gpgSign", "false");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.spawns(), project.filesOf("001")]).toEqual([["001"], ["001.txt"]]);
});

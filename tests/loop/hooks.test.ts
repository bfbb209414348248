import { expect, test } from "vitest";
import { createProject, item } from "../support/project.ts";

test("a hook's refusal goes to the retry, and the refused files to no other commit", async () => {
  const project = createProject({ items: [item("bad"), item("good")] });
  project.hook("pre-commit", "test ! -e bad.txt || { echo bad.txt is forbidden; exit 1; }");
  expect((await project.run("--retries", "2")).code).toBe(5);
  expect(project.prompt("bad", 2)).toContain("bad.txt is forbidden");
  expect([project.landed(), project.filesOf("good")]).toEqual([["good"], ["good.txt"]]);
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

test("a hook that refuses [rauf] gets Conventional Commits, found without the hook for files", async () => {
  const project = createProject({
    items: [item("1", { type: "bug", title: "Stop the crash." })],
    agent: 'echo > 1.txt; echo "RAUF_SUMMARY: Fixes #3"; echo RAUF_DONE',
  });
  project.hook("commit-msg", 'head -1 "$1" | grep -qE "^(feat|fix): [a-z]"');
  project.hook("pre-commit", "! git diff --cached --quiet");
  project.write(".rauf/progress.md", "Not committed yet\n");
  expect((await project.run()).code).toBe(0);
  expect(project.git("log", "--format=%s")).toBe(
    "fix: stop the crash\nchore: record the backlog and set-up\nStart",
  );
  expect(project.git("log", "-1", "--format=%b")).toContain("Fixes (#3)");
});

test("when no message passes, the run and doctor refuse, until a template does", async () => {
  const project = createProject();
  project.hook("commit-msg", 'grep -q ^SHOP- "$1" || { echo Name a ticket; exit 1; }');
  const refusal = expect.stringMatching(/Name a ticket[^]*options\.commitMessage/);
  expect(await project.run()).toMatchObject({ code: 2, stderr: refusal });
  expect(await project.rauf("doctor")).toMatchObject({ code: 1, stdout: refusal });
  expect([project.spawns(), project.git("branch", "--show-current")]).toEqual([[], "main"]);
  const marker = project.readJson(".rauf.json");
  const use = (commitMessage: string) =>
    project.write(".rauf.json", { ...marker, options: { ...marker.options, commitMessage } });
  use("SHOP-{ticket}");
  expect((await project.run()).stderr).toContain("has {ticket}");
  use("SHOP-{id} {title}");
  expect((await project.run()).code).toBe(0);
  expect(project.git("log", "-1", "--format=%s")).toBe("SHOP-001 Item 001");
});

test("a hook that refuses one item's message costs no retry, and the work lands once it relents", async () => {
  const project = createProject({ items: [item("1", { title: "WIP" }), item("2")] });
  project.hook("commit-msg", '! grep -q WIP "$1" || { echo No work in progress; exit 1; }');
  expect((await project.run()).stdout).toMatch(/options.commitMessage[^]*No work in progress/);
  expect([project.landed(), project.state().deferredItems]).toEqual([["2"], ["1"]]);
  project.remove(".git/hooks/commit-msg");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.filesOf("1"), project.spawns()]).toEqual([["1.txt"], ["1", "2"]]);
});

test("a key that cannot sign refuses the run, and one that breaks during it costs no second agent", async () => {
  const project = createProject({
    agent: "echo > 001.txt; mark working; await broken; echo RAUF_DONE",
  });
  project.git("config", "gpg.program", "false");
  const sign = (on: boolean) => project.git("config", "commit.gpgSign", String(on));
  sign(true);
  expect((await project.run()).stderr).toContain("git cannot sign");
  expect((await project.rauf("doctor")).stdout).toContain("git cannot sign");
  expect(project.spawns()).toEqual([]);
  sign(false);
  const run = project.run();
  await project.marked("working");
  sign(true);
  project.mark("broken");
  expect([(await run).code, project.statuses()]).toEqual([1, { "001": "pending" }]);
  sign(false);
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.spawns(), project.filesOf("001")]).toEqual([["001"], ["001.txt"]]);
});

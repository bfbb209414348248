import { expect, test } from "vitest";
import { item } from "../support/project.ts";
import { projectOnGitea } from "./gitea.ts";
import { APPENDING, proposed, succeed } from "./scripts.ts";

const summaryOf = ({ pullRequests }) =>
  pullRequests.map(({ items, outcome }) => `${items.join("+")} ${outcome}`);

test("each independent group is verified alone, and one that fails holds up no other", async () => {
  const project = await projectOnGitea({
    items: [
      item("001"),
      item("002", { dependsOn: ["001"] }),
      item("003"),
      item("004"),
      item("005"),
      item("006"),
    ],
    files: { "list.txt": "start\n" },
    agent: `case $ID in 003|004) echo "$ID" >> list.txt ;; esac; echo note >> .rauf/progress.md; ${APPENDING}`,
    verify: "test ! -e 006.txt || test -e 005.txt || { echo 006 needs 005; exit 1; }",
  });
  await succeed(project, "loop", "run");
  const head = project.git("rev-parse", "HEAD");
  const first = await project.rauf("pr", "--split", "--yes", "--json");
  expect(first.code).toBe(1);
  expect(summaryOf(first.json())).toEqual([
    "001+002 opened",
    "003+004 opened",
    "005 opened",
    "006 held_back",
  ]);
  expect(first.json().pullRequests[3].reason).toContain("006 needs 005");
  const filesOf = async (number: number) =>
    (await project.api(`GET /pulls/${number}/files`)).map(({ filename }) => filename);
  expect(await filesOf(1)).toEqual([".rauf/backlog.json", "001.txt", "002.txt"]);
  expect([project.git("rev-parse", "HEAD"), project.isClean()]).toEqual([head, true]);

  await succeed(project, "backlog", "edit", "006", "--depends-on", "005");
  expect(summaryOf(await succeed(project, "pr"))).toEqual([
    "001+002 unchanged",
    "003+004 unchanged",
    "005+006 updated",
  ]);

  await project.merge(1, "squash");
  await project.merge(2);
  expect(summaryOf(await succeed(project, "pr"))).toEqual([
    "001+002 unchanged",
    "003+004 unchanged",
    "005+006 unchanged",
  ]);
  await project.merge(3);
  await succeed(project, "pr", "--split", "--yes");
  expect(await project.pulls()).toHaveLength(3);
  expect(project.pushed("refs/heads/rauf/*")).toBe("");

  project.git("switch", "--quiet", "--discard-changes", "main");
  project.git("pull", "--quiet", "origin", "main");
  await succeed(project, "loop", "run");
  expect(project.spawns()).toHaveLength(6);
});

test("a part's review and checks come back to that part", async () => {
  const project = await proposed(
    projectOnGitea({ items: [item("001"), item("002")], agent: APPENDING }),
    "--split",
  );
  const [other, before] = await project.pulls();
  await project.commentOn(2, "002.txt", "Again");
  await project.setStatus(before.head.sha, "failure");
  await succeed(project, "pr", "sync");
  expect(summaryOf(await succeed(project, "loop", "run", "--pr"))[1]).toBe("002+003 updated");
  expect(project.pushed(other.head.ref)).toBe(other.head.sha);
  const after = project.pushed(before.head.ref);
  expect(project.git("rev-parse", `${after}~2`)).toBe(before.head.sha);
  expect((await project.pulls())[1].body).toContain(after.slice(0, 7));
  expect(project.git("show", `${after}:002.txt`)).toBe("work 1\nwork 2");
});

test("a split that is killed between two parts goes on", async () => {
  const project = await projectOnGitea({ items: [item("001"), item("002")] });
  await succeed(project, "loop", "run");
  project.hook(
    "pre-push",
    "once first && exit; if once second; then mark pushing; await killed; exit 1; fi",
  );
  const { child, finished } = project.start(["pr", "--split", "--yes"]);
  await project.marked("pushing");
  child.kill("SIGKILL");
  project.mark("killed");
  await finished;
  expect(summaryOf(await succeed(project, "pr", "--split"))).toEqual([
    "001 unchanged",
    "002 opened",
  ]);
});

test("a rejected item gets no part, and one that has a part is taken out of it", async () => {
  const project = await projectOnGitea({ items: [item("001"), item("002")] });
  await succeed(project, "loop", "run");
  await succeed(project, "reject", "001", "--yes");
  expect(summaryOf(await succeed(project, "pr", "--split", "--yes"))).toEqual(["002 opened"]);

  await succeed(project, "reject", "002", "--yes");
  const { pullRequests } = await succeed(project, "pr");
  expect(project.git("diff", "main", project.pushed(pullRequests[0].branch), "--", "*.txt")).toBe(
    "",
  );
});

test("a part follows a commit that is reverted, amended or dropped on the branch", async () => {
  const project = await projectOnGitea({
    items: [item("001"), item("002", { dependsOn: ["001"] }), item("003")],
  });
  await succeed(project, "loop", "run");
  project.git("revert", "--no-edit", "HEAD");
  const { pullRequests } = await succeed(project, "pr", "--split", "--yes");
  expect(summaryOf({ pullRequests })).toEqual(["001+002 opened"]);
  const added = () =>
    project
      .git("diff", "-U0", "main", project.pushed(pullRequests[0].branch), "--", "*.txt")
      .match(/(?<=^\+)\w+/gm);

  project.git("reset", "--quiet", "--hard", "HEAD~2");
  for (const text of ["amended", "again"]) {
    project.write("002.txt", `${text}\n`);
    project.git("commit", "--quiet", "--all", "--amend", "--no-edit");
    expect(summaryOf(await succeed(project, "pr"))).toEqual(["001+002 updated"]);
    expect(added()).toEqual(["001", text]);
  }
  expect(summaryOf(await succeed(project, "pr"))).toEqual(["001+002 unchanged"]);

  project.git("reset", "--quiet", "--hard", "HEAD~");
  await succeed(project, "pr");
  expect(added()).toEqual(["001"]);
});

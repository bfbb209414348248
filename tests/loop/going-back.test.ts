// An agent that takes HEAD to a commit before the one that it was given.
import { expect, test } from "vitest";
import { createProject, item } from "../support/project.ts";

const CHAIN = [item("1"), item("2", { dependsOn: ["1"] })];

test("edits to the last item's lines conflict only if the agent went back to before them", async () => {
  const project = createProject({
    items: [item("1"), item("2", { dependsOn: ["1"] }), item("3", { dependsOn: ["2"] })],
    files: { list: "" },
    agent: `case $ID$N in
        21) echo 2 >> list; git commit -qa --amend -m Mine ;;
        31) git reset -q --hard HEAD~; echo 3 >> list ;;
        32) sed -i '/^[<|=>]/d' list; sort -o list list ;;
        *) echo 1 > list ;;
      esac; echo RAUF_DONE`,
  });
  expect((await project.run("--retries", "1")).code).toBe(0);
  expect([project.read("list"), project.spawns()]).toEqual(["1\n2\n3\n", ["1", "2", "3", "3"]]);
});

test("if only some files went back with HEAD, nothing that has landed is undone, and the agent is told", async () => {
  const project = createProject({
    items: CHAIN,
    files: { app: "old\n" },
    agent: `case $ID$N in
        11) echo new > app; touch shim other ;;
        21) git reset -q main; git checkout -q -- .; rm shim; touch two ;;
        22) rm shim ;;
      esac; echo RAUF_DONE`,
  });
  expect((await project.run()).code).toBe(0);
  expect(project.prompt("2", 2)).toMatch(/put back .*: app, shim/);
  expect([project.read("app"), project.filesOf("2")]).toEqual(["new\n", ["shim", "two"]]);
});

test("a commit that it leaves behind is missed, although it changes only the last item's files", async () => {
  const project = createProject({
    items: CHAIN,
    files: { list: "" },
    agent: `echo $ID >> list; [ $ID$N = 21 ] && git commit -qam Work && git switch -q main; echo RAUF_DONE`,
  });
  expect((await project.run()).code).toBe(0);
  expect(project.prompt("2", 2)).toContain("left on the branch");
  expect(project.read("list")).toBe("1\n2\n");
});

test("the older commit's backlog brings back no deleted item", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent: 'git switch -qf main; touch "$ID.txt"; echo RAUF_DONE',
  });
  await project.rauf("backlog", "delete", ".", "2", "--yes");
  expect((await project.run()).code).toBe(0);
  expect(project.statuses()).toEqual({ 1: "done" });
});

test("a whole checkout of an older commit costs no attempt, although it brings a deleted file back", async () => {
  const project = createProject({
    items: CHAIN,
    files: { old: "" },
    agent: "if [ $ID = 1 ]; then rm old; else git switch -q main; touch two; fi; echo RAUF_DONE",
  });
  await project.run();
  expect([project.spawns(), project.filesOf("2")]).toEqual([["1", "2"], ["two"]]);
});

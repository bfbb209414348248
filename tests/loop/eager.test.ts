import { expect, test } from "vitest";
import { createProject, item, SHELL_HELPERS } from "../support/project.ts";

const CHAIN = [item("1"), item("2", { dependsOn: ["1"] })];

/** The first verify lasts until the agent of item 2 has finished. */
function createChain(agent: string, verify = "true", items = CHAIN) {
  return createProject({
    items,
    agent: `${agent}; [ $ID = 2 ] && mark second; echo RAUF_DONE`,
    verify: "sh verify.sh",
    files: { "verify.sh": `${SHELL_HELPERS}\nawait second\n${verify}\n` },
  });
}

test("a dependent starts on work that is still being verified, and lands after it", async () => {
  const project = createChain("if [ $ID = 1 ]; then echo one > one; else cp one two; fi");
  expect((await project.run("--eager")).code).toBe(0);
  expect([project.landed(), project.filesOf("2")]).toEqual([["1", "2"], ["two"]]);
  expect(project.read("two")).toBe("one\n");
  expect(project.events("verify_started")).toHaveLength(2);
});

test("its work is carried onto the fix without another agent", async () => {
  const project = createChain(
    "case $ID$N in 11) echo bad > one ;; 12) echo good > one ;; *) touch two ;; esac",
    "! grep -qs bad one",
  );
  expect((await project.run("--eager")).code).toBe(0);
  expect([project.spawns(), project.landed()]).toEqual([
    ["1", "2", "1"],
    ["1", "2"],
  ]);
  expect([project.read("one"), project.filesOf("2")]).toEqual(["good\n", ["two"]]);
});

test("its work is parked, at no charge, when what it needs is blocked", async () => {
  const project = createChain(
    "if [ $ID = 1 ]; then echo bad > one; else touch two; fi",
    "! grep -qs bad one",
  );
  await project.run("--eager", "--retries", "1");
  expect([project.statuses(), project.landed()]).toEqual([{ 1: "blocked", 2: "pending" }, []]);

  project.setAgent("echo good > one; echo RAUF_DONE");
  await project.rauf("backlog", "unblock", ".", "1");
  expect((await project.rauf("resume")).code).toBe(0);
  expect([project.spawns(), project.filesOf("2")]).toEqual([["1", "2", "1"], ["two"]]);
  expect(project.refs()).toEqual([]);
});

test.for([
  ["amends", "git commit -q --amend -m Mine"],
  ["undoes", "git reset -q --soft HEAD~"],
])("an agent that %s the queued commit does not take over its files", async ([, deed]) => {
  const project = createChain(
    `if [ $ID = 1 ]; then touch one; else touch two; git add -A; ${deed}; fi`,
    '[ "$RAUF_ITEM_ID" = 2 ] || [ ! -e one ]',
    [item("1"), item("2")],
  );
  await project.run("--eager", "--retries", "1");
  expect([project.statuses(), project.filesOf("2")]).toEqual([
    { 1: "blocked", 2: "done" },
    ["two"],
  ]);
});

test("a dry run forecasts from the times of the last run", async () => {
  const project = createProject({ items: [item("0"), ...CHAIN] });
  const forecast = async () => (await project.run("--dry-run", "--json")).json().times;
  expect(await forecast()).toBeUndefined();
  await project.run("--items", "0");
  const [{ durationMs: agentMs }] = project.events("llm_exited");
  const [{ durationMs: verifyMs }] = project.events("verify_finished");
  expect(await forecast()).toMatchObject({
    totalMs: 2 * (agentMs + verifyMs),
    eagerMs: agentMs + Math.max(agentMs, verifyMs) + verifyMs,
  });
});

import { expect, test } from "vitest";
import { createProject, finding, item, until } from "../support/project.ts";

/** What the agent of each item does to rauf's files. */
const SABOTAGE = {
  deletes: "rm -rf .rauf .rauf.json",
  cleans: "git clean -qfdx; git stash -q",
  truncates: ": > .rauf/backlog.json",
  "marks-all-done": "sed -i.x s/pending/done/ .rauf/backlog.json; rm .rauf/*.x; git commit -qam x",
  "turns-verify-off": "sed -i.x s/verify/note/ .rauf.json; rm .rauf.json.x",
};

test("whatever an agent does to rauf's files, it changes only its own item's status", async () => {
  const ids = Object.keys(SABOTAGE);
  const cases = Object.entries(SABOTAGE).map(([id, script]) => `${id}) ${script} ;;`);
  const project = createProject({
    items: [...ids.map((id) => item(id)), item("last", { priority: 3 })],
    agent: `case $ID in ${cases.join("\n")} esac; touch "$ID"; echo RAUF_DONE`,
  });
  const marker = project.read(".rauf.json");
  expect((await project.run("--iterations", `${ids.length}`)).code).toBe(4);
  expect(Object.values(project.statuses())).toEqual([...ids.map(() => "done"), "pending"]);
  expect([project.read(".rauf.json"), project.read(".rauf/progress.md")]).toEqual([
    marker,
    "# Progress\n",
  ]);
  expect([ids.map(project.filesOf), project.isClean()]).toEqual([ids.map((id) => [id]), true]);
  const events = project.events();
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index));
});

test("a backlog in an ignored folder works as usual", async () => {
  const project = createProject({
    items: [item("1", { specReferences: ["private/spec.md"] }), item("2", { dependsOn: ["1"] })],
    files: { ".gitignore": ".rauf/\nprivate/\n", "private/spec.md": "The spec" },
    agent:
      'cp private/spec.md "$ID.txt"; echo "note $ID" >> .rauf/progress.md; rm .rauf/backlog.json; echo RAUF_DONE',
  });
  expect((await project.run()).code).toBe(0);
  expect(project.statuses()).toEqual({ 1: "done", 2: "done" });
  expect(project.git("ls-files")).not.toMatch(/\.rauf\/|private/);
  expect(project.read("1.txt")).toBe("The spec");
  expect(project.read(".rauf/progress.md")).toBe("# Progress\nnote 1\nnote 2\n");
});

test("of ignored notes, only the new lines come back, without a secret", async () => {
  const project = createProject({
    files: { ".gitignore": ".rauf/\n.env\n", ".env": "API_KEY=made-up-4f9a1c7e2b\n" },
    agent: '. ./.env; sed -i "1i The key is $API_KEY" .rauf/progress.md; echo RAUF_DONE',
  });
  await project.run();
  expect(project.read(".rauf/progress.md")).toBe("# Progress\nThe key is [redacted]\n");
});

test("an ignored file that the user writes with an answer wins over the agent's earlier one", async () => {
  const project = createProject({
    files: { ".gitignore": "*.local\n" },
    agent: `[ $N = 2 ] && { cat key.local other.local > seen; echo RAUF_DONE; exit; }
      echo placeholder > key.local; echo kept > other.local; echo "RAUF_NEEDS_HUMAN:Which key?"`,
  });
  await project.run();
  project.write("key.local", "real\n");
  await project.rauf("resume", "--answer", "001", "See key.local");
  expect(project.read("seen")).toBe("real\nkept\n");
});

test("an item that is added with an unknown agent is deferred, and the run goes on", async () => {
  const project = createProject({ agent: "mark working; await go; echo RAUF_DONE" });
  const run = project.run();
  await project.marked("working");
  const backlog = project.readJson(".rauf/backlog.json");
  backlog.items.push(item("002", { provider: "codx" }), item("003"));
  project.write(".rauf/backlog.json", backlog);
  project.mark("go");
  await run;
  expect([project.state().status, project.landed()]).toEqual(["complete", ["001", "003"]]);
  expect(project.items()[1]).toMatchObject({
    deferred: true,
    blockedReason: expect.stringContaining("codx"),
  });
  expect((await project.rauf("resume")).stdout).toMatch(/002 deferred[^]*codx/);
});

test("an agent reads a spec that is not committed, and no commit gets it", async () => {
  const project = createProject({
    items: [item("1", { specReferences: ["specs/new.md"] }), item("2")],
    agent: 'cat specs/* > "$ID.txt"; mkdir -p specs; touch "specs/$ID.md"; echo RAUF_DONE',
  });
  project.write("specs/new.md", "The spec");
  project.write("specs/other.md", "Another");
  expect((await project.run()).code).toBe(0);
  expect([project.read("1.txt"), project.read("2.txt")]).toEqual(["The spec", ""]);
  expect(project.filesOf("1")).toEqual(["1.txt", "specs/1.md"]);
  expect(project.notices()).toContain("have not committed: specs/other.md.");
});

test("items added during a run are never lost, and start as soon as a slot is free", async () => {
  const project = createProject({
    agent: "[ $ID = 001 ] && { mark working; await go; }; echo RAUF_DONE",
  });
  const run = project.start(["loop", "run", "--parallel", "2"]);
  await project.marked("working");
  await Promise.all([1, 2, 3, 4].map((n) => project.rauf("backlog", "add", "--title", `New ${n}`)));
  await until(() => project.events("item_completed").length === 4);
  project.mark("go");
  expect((await run.finished).code).toBe(0);
  expect(project.landed().toSorted()).toEqual(["001", "002", "003", "004", "005"]);
  expect(project.isClean()).toBe(true);
});

test("a direct edit during a run may add and reword items, and one in flight goes on with its new wording", async () => {
  const project = createProject({
    items: [item("1"), item("2")],
    agent: `[ $ID = 1 ] && { echo $N >> work; mark working; await go; }; echo RAUF_DONE`,
  });
  const run = project.start(["loop", "run"]);
  await project.marked("working");
  const backlog = project.readJson(".rauf/backlog.json");
  backlog.items = [
    { ...backlog.items[0], title: "Changed" },
    item("2", { title: "Reworded" }),
    item("3"),
  ];
  project.write(".rauf/backlog.json", backlog);
  project.mark("go");
  await run.finished;
  expect(project.items().map(({ title, status }) => `${title} ${status}`)).toEqual([
    "Changed done",
    "Reworded done",
    "Item 3 done",
  ]);
  expect([project.read("work"), project.prompt("1", 2)]).toEqual([
    "1\n2\n",
    expect.stringContaining("1: Changed"),
  ]);
});

test("items that an agent adds to its copy of the backlog are worked, if its own item lands", async () => {
  const add = `node -e 'const b = require("./.rauf/backlog.json");
    b.items.push({ ...b.items[0], id: "new", status: "done", title: "After " + process.argv[1], notes: "Why", dependsOn: ["1"] });
    fs.writeFileSync(".rauf/backlog.json", JSON.stringify(b))' "$ID"`;
  const project = createProject({
    items: [item("1"), item("2")],
    agent: `case $ID in 1) ${add} ;; 2) ${add}; echo RAUF_BLOCKED:No; exit ;; esac
      touch "$ID.txt"; echo RAUF_DONE`,
  });
  await project.run();
  const [, blocked, added, ...more] = project.items();
  expect([blocked.status, more]).toEqual(["blocked", []]);
  expect(added).toMatchObject({ title: "After 1", notes: "Why", dependsOn: ["1"] });
  expect(project.landed()).toEqual(["1", added.id]);
});

test("a title that would close an issue does not, and its commit is still known", async () => {
  const titles = ["Name the columns, closes #1", "#2 crashes"];
  const project = createProject({
    items: titles.map((title, index) => item(`${index}`, { title, type: "bug" })),
    options: { commitMessage: "{type}: {title}" },
  });
  await project.run();
  expect(project.git("log", "--format=%s", "--grep=^Rauf-Item")).toBe(
    "fix: (#2) crashes\nfix: name the columns, closes (#1)",
  );
  expect((await project.rauf("reject", "0", "--yes")).code).toBe(0);
  expect(project.git("log", "--format=%B")).not.toMatch(/(closes|fix:) #/);
});

test("the review's findings become items, which are then worked", async () => {
  const project = createProject({
    agent: `if [ $ID = review ]; then touch litter; echo 'RAUF_REVIEW:${JSON.stringify({ summary: "One fault", items: [finding] })}'
      else echo "content of $ID" > "$ID.txt"; echo RAUF_DONE; fi`,
  });
  const run = await project.run("--review", "--json");
  expect(run.json()).toMatchObject({
    completedCount: 2,
    reviewItemsCreated: 1,
    reviewSummary: "One fault",
  });
  expect(project.spawns()).toEqual(["001", "review", "002"]);
  expect(project.prompt("review")).toContain("+content of 001");
  expect(project.items()[1]).toMatchObject({ source: "review", reviewBatch: expect.any(String) });
  expect([project.exists("litter"), project.isClean()]).toEqual([false, true]);

  expect((await project.rauf("loop", "review", "--items", "001")).code).toBe(0);
  expect(project.statuses()).toEqual({ "001": "done", "002": "done", "003": "pending" });
  expect((await project.run("--review-only")).code).toBe(0);
  expect(project.statuses()).toMatchObject({ "003": "done", "004": "pending" });
});

test("a review that fails stays pending, and resume runs it", async () => {
  const project = createProject({
    agent: '[ $ID = review ] && echo "RAUF_REVIEW:{oops" || echo RAUF_DONE',
  });
  await project.run("--review", "--retries", "1");
  expect(project.events("review_failed")).toHaveLength(1);
  expect((await project.rauf("status", "--json")).json().reviewPending).toBe(true);
  expect((await project.rauf("loop", "review")).code).toBe(1);
  project.setAgent("echo RAUF_DONE");
  expect((await project.rauf("resume")).code).toBe(0);
  expect(project.events("review_started")).toMatchObject([{ completedItemIds: ["001"] }]);
  expect(project.state()).toMatchObject({ status: "complete", reviewPending: false });
});

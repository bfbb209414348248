import { expect, test } from "vitest";
import { createBacklog } from "../../../tests/support/backlog.ts";
import { item } from "../../../tests/support/project.ts";
import { importEntries, importIssues } from "./import-entries.ts";
import { readEntries } from "./read-entries.ts";

function setUp(items: object[] = []) {
  const { store, write } = createBacklog(items);
  const run = async (file: string, content: unknown, options = {}) =>
    importEntries(store, readEntries(write(file, content), options), options);
  return { store, write, run };
}

const imported = (file: string, content: unknown, options = {}) =>
  setUp().run(file, content, options);

/** Each item's title, and the titles of those that it waits for. */
function order({ items }) {
  const titleOf = (id: string) => items.find((other) => other.id === id)?.title ?? id;
  return items.map(({ title, dependsOn = [] }) => [title, ...dependsOn.map(titleOf)].join(" < "));
}

const lines = (...records: object[]) => records.map((each) => JSON.stringify(each)).join("\n");

const SPEC_KIT = `---
description: "Tasks"
---
# Tasks: tickets

## Phase 1: Setup

**Goal**: Sell at the gate.

- [ ] T001 Table
- [ ] T002 [P] Prices
- [ ] T003 [P] Zones
- [ ] **T004** [P] Maps
  Depends on T003

## Phase 2: Selling

- [X] T005 [US1] Form
- [ ] T006 [P] [US1] Sell

## Before release

- [ ] Someone has read it
`;

test("spec-kit: tasks wait for the stage before, also across a finished task", async () => {
  const { run, write } = setUp();
  write("specs/1/plan.md", "");
  const result = await run("specs/1/tasks.md", SPEC_KIT);
  expect(order(result)).toEqual([
    "Table",
    "Prices < Table",
    "Zones < Table",
    "Maps < Zones < Table",
    "Sell < Prices < Zones < Maps",
  ]);
  expect(result.items[0]).toMatchObject({
    notes: "From specs/1/tasks.md: Phase 1: Setup: T001\n\n**Goal**: Sell at the gate.",
    specReferences: ["specs/1/plan.md"],
  });
  expect(result.leftOut).toEqual([
    { title: "Someone has read it", reason: "not among the numbered tasks" },
  ]);
});

test("independent tasks keep only the dependencies that the file states", async () => {
  const result = await imported("tasks.md", SPEC_KIT, { independent: true });
  expect(order(result)).toEqual(["Table", "Prices", "Zones", "Maps < Zones", "Sell"]);
});

test.each(["", "  "])("Kiro: subtasks belong to their task, at the indent %j", async (indent) => {
  const result = await imported(
    "tasks.md",
    `- [-] 1. Booking
${indent}- [x] 1.1 List seats
${indent}- [ ] 1.2 Hold a seat
${indent}  - For ten minutes
- [ ]* 2. Stress test
`,
  );
  expect(order(result)).toEqual(["Booking", "Stress test < Booking"]);
  expect(result.items[0].acceptanceCriteria).toEqual(["1.2 Hold a seat"]);
  expect(result.items[0].description).toMatch(/For ten minutes[^]*List seats \(finished\)/);
  expect(result.items[1].notes).toContain("optional");
});

test("OpenSpec: numbered headings only group the tasks", async () => {
  const plan = "## 1. Setup\n- [ ] 1.1 Module\n- [ ] 1.2 Types\n## 2. Core\n- [ ] 2.1 Export\n";
  expect(order(await imported("tasks.md", plan))).toEqual([
    "Module",
    "Types < Module",
    "Export < Types",
  ]);
});

test("a to-do list has no order, its started boxes are open, and the rest is named", async () => {
  const list =
    "- [-] A\n- [~] B\n- [/] C\n- [x] D\n  - [-] E\n- [ ] ~~F~~\n- G\n- [ ] 2.0 release\n- [ ] [Docs](x)";
  const result = await imported("TODO.md", list);
  expect(order(result)).toEqual(["A", "B", "C", "E", "2.0 release", "[Docs](x)"]);
  expect(result.leftOut.map(({ reason }) => reason)).toEqual(["cancelled", "a bullet with no box"]);
});

const HEADINGS = `## Rules
No new dependency.
### Task 1: Read stdin
Keep the file name.

- [ ] Change the loader
### Task 2: Old ✅
### Task 3: Print
- [ ] **Step 1: Test**

\`\`\`js
- [ ] print()
\`\`\`
#### Files
src/print.js
`;

test("a heading is one task, with all that is below it", async () => {
  const result = await imported("plan.md", HEADINGS);
  expect(order(result)).toEqual(["Read stdin", "Print < Read stdin"]);
  expect(result.items).toMatchObject([
    { description: "Keep the file name.", acceptanceCriteria: ["Change the loader"] },
    {
      description: expect.stringMatching(/print\(\)[^]*src\/print.js/),
      acceptanceCriteria: ["Step 1: Test"],
      specReferences: ["plan.md"],
    },
  ]);
});

test("a heading's tick does not hide open boxes in silence", async () => {
  const result = await imported("plan.md", "## Task 1: A ✅\n- [ ] Left\n## Task 2: Show ✅ marks");
  expect(order(result)).toEqual(["Show ✅ marks"]);
  expect(result.leftOut).toEqual([{ title: "A ✅", reason: "marked as done, but has open boxes" }]);
});

test("text outside the tasks is named if no agent can read the file", async () => {
  const outside = createBacklog().write("plan.md", HEADINGS);
  const { warnings } = await importEntries(setUp().store, readEntries(outside));
  expect(warnings).toEqual([expect.stringContaining('"Rules" is in no item')]);
});

const TASKS = [
  { id: 1, title: "Drop", status: "cancelled" },
  { id: 2, title: "Translate", status: "deferred" },
  { id: 3, title: "Proofread", status: "pending", dependencies: [2] },
  {
    id: 4,
    title: "Fares",
    description: "Price it.",
    details: "Whole cents.",
    testStrategy: "A child pays half.",
    priority: "high",
    dependencies: [1],
    subtasks: [
      { id: 1, title: "Table", status: "done" },
      { id: 2, title: "Round", details: "Down.", testStrategy: "Try 5.", dependencies: [1] },
    ],
  },
  { id: 5, title: "Show", dependencies: ["4.2"] },
];

test("Task Master: details, tests and subtasks reach the item, and the rest is named", async () => {
  const result = await imported("tasks.json", { tasks: TASKS });
  expect(order(result)).toEqual(["Fares", "Show < Fares"]);
  expect(result.items[0]).toMatchObject({
    priority: 1,
    description: expect.stringMatching(/Price it[^]*Whole cents[^]*Round[^]*Down[^]*Try 5/),
    acceptanceCriteria: ["Round", "A child pays half."],
  });
  expect(result.leftOut.map(({ reason }) => reason)).toEqual([
    "cancelled",
    "deferred",
    'waiting for "Translate"',
  ]);
  expect(result.warnings).toEqual([expect.stringContaining('"Drop", which is cancelled')]);
});

test("Task Master: one of several tags must be chosen", async () => {
  const { run } = setUp();
  const tags = {
    master: { tasks: [{ id: 1, title: "A" }] },
    next: { tasks: [{ id: 1, title: "A" }] },
  };
  await expect(run("t.json", tags)).rejects.toThrow("--tag: master, next");
  await expect(run("t.json", tags, { tag: "nxt" })).rejects.toThrow('no tag "nxt"');
  await expect(run("t.md", "- [ ] A", { tag: "next" })).rejects.toThrow("Leave out --tag");
  expect((await run("t.json", tags, { tag: "next" })).addedCount).toBe(1);
  expect((await run("t.json", { master: tags.master })).addedCount).toBe(1);
});

test("beads: an epic passes its text and its blockers to its children", async () => {
  const link = (type: string, id: string) => ({ type, depends_on_id: id });
  const result = await imported(
    "issues.jsonl",
    lines(
      { id: "a", title: "Base", design: "One table.", acceptance_criteria: "- Saves\n- Loads" },
      {
        id: "e",
        title: "Epic",
        issue_type: "epic",
        description: "Why.",
        dependencies: [link("blocks", "a"), link("blocks", "c")],
      },
      { id: "c", title: "Child", dependencies: [link("parent-child", "e"), link("related", "z")] },
      { id: "e.1", title: "Dotted", issue_type: "bug", priority: 0 },
      { id: "z", title: "After", dependencies: [link("blocks", "e")] },
      { id: "x", title: "Gone", status: "tombstone" },
      { _type: "memory", key: "k" },
    ),
  );
  expect(order(result)).toEqual([
    "Base",
    "Child < Base",
    "Dotted < Base",
    "After < Base < Child < Dotted",
  ]);
  expect(result.items).toMatchObject([
    { description: expect.stringContaining("One table."), acceptanceCriteria: ["Saves", "Loads"] },
    { notes: expect.stringContaining("Why."), externalId: "beads:c" },
    { type: "bug", priority: 1 },
    {},
  ]);
  expect(result.leftOut.map(({ title }) => title)).toEqual(["Epic", "Gone"]);
});

test("ralph: each story waits for the one before, and other fields are kept", async () => {
  const userStories = [
    { id: "US-2", title: "Show", priority: 2, files: ["a.js"] },
    { id: "US-1", title: "Store", priority: 1 },
  ];
  const result = await imported("prd.json", { userStories });
  expect(order(result)).toEqual(["Store", "Show < Store"]);
  expect(result.items[1].description).toBe("files: a.js");
  const independent = await imported("prd.json", { userStories }, { independent: true });
  expect(order(independent)).toEqual(["Store", "Show"]);
});

test("a reworded story is known, and other work under its id is not", async () => {
  const { run } = setUp();
  const prd = (title: string, description: string) => ({
    userStories: [{ id: 1, title, description }],
  });
  await run("prd.json", prd("Store", "In a table."));
  expect((await run("prd.json", prd("Store fares", "In a table."))).addedCount).toBe(0);
  expect((await run("prd.json", prd("Log in", "By password."))).addedCount).toBe(1);
});

const url = (number: number, name = "fares") => `https://github.test/o/${name}/issues/${number}`;

test("issues: a template's boxes are no criteria, and a missing dependency is named", async () => {
  const { store } = setUp();
  await importIssues(store, [{ number: 1, title: "One", url: url(1) }]);
  const body = `**Depends on:** #1, #2 and o/maps#1
<!-- Blocked by #8 -->
- [x] Tried the newest version
- [ ] I'm willing to send a patch
- [ ] I can pay by card
### Code of Conduct
- [ ] Agreed
### Tasks
- [ ] It answers 400`;
  const { items, warnings } = await importIssues(store, [
    { number: 3, title: "Three", body, url: url(3) },
  ]);
  expect(items).toMatchObject([
    {
      externalId: url(3),
      dependsOn: ["001"],
      acceptanceCriteria: ["I can pay by card", "It answers 400"],
    },
  ]);
  expect(warnings).toEqual([url(2), url(1, "maps")].map((each) => expect.stringContaining(each)));
});

test("an issue is known by its URL, or by its number where that is missing", async () => {
  const { store } = setUp([item("001", { notes: "From GitHub issue #1" })]);
  const added = async (issue) => (await importIssues(store, [{ title: "T", ...issue }])).addedCount;
  expect(await added({ number: 1, url: url(1) })).toBe(0);
  expect(await added({ number: 2, url: url(2) })).toBe(1);
  expect(await added({ number: 2 })).toBe(0);
  expect(await added({ number: 2, url: url(2, "maps") })).toBe(1);
});

const spec = (name: string) => `# Plan\n- [ ] 1. Add ${name}\n- [ ] 2. Test\n  - Cover ${name}\n`;

test("two files of one name are told apart, and a renumbered plan adds only what is new", async () => {
  const { run } = setUp();
  await run("login/tasks.md", spec("login"));
  expect((await run("export/tasks.md", spec("export"))).addedCount).toBe(2);
  const grown = spec("login").replace("2. Test", "2. Log out\n- [ ] 3. Test");
  expect(order(await run("login/tasks.md", grown))).toEqual(["Log out < 001"]);
});

test("what release 1.0 imported is not added again", async () => {
  const former = (id: string, title: string, notes: string, description = "") =>
    item(id, { title, notes, description });
  const { run } = setUp([
    former("001", "1. Add login", "From tasks.md: Plan"),
    former("002", "2. Test", "From tasks.md: Plan", "- Cover login"),
    former("003", "Change the loader", "From plan.md: Task 1: Read stdin"),
    former("004", "Fares", "From tasks.json: 4", "Price it."),
  ]);
  expect(order(await run("login/tasks.md", spec("login")))).toEqual([]);
  expect((await run("export/tasks.md", spec("export"))).addedCount).toBe(2);
  expect(order(await run("plan.md", HEADINGS))).toEqual(["Print < 003"]);
  expect(order(await run("tasks.json", { master: { tasks: TASKS } }))).toEqual(["Show < 004"]);
});

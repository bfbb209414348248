import { expect, test } from "vitest";
import { createBacklog } from "../../../tests/support/backlog.ts";
import { item } from "../../../tests/support/project.ts";
import { sweepBacklog } from "../sweep.ts";
import { mapItems } from "../transitions.ts";
import { parseEntries } from "./read-entries.ts";
import { importEntries } from "./import-entries.ts";

async function imported(content: unknown, { store } = createBacklog()) {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  return (await importEntries(store, parseEntries(text, "file"))).items;
}

const CHECKLIST = `# Plan
- A remark
## Login
- [ ] [bug] Refuse a password that
  is empty
  It is accepted today.
  - [ ] Gives 400 & \`<reason>\`
- [x] Finished
  - [ ] Left over
- Later
  1. [ ] Log out
*\u00a0[\u00a0]\u00a0Pasted
\u001b[32m- []Hurried\u001b[0m

\`\`\`
- [ ] In code
\`\`\`
`;

test.each(["\n", "\r\n", "\r"])(
  "a checklist gives one item for each open box (%j)",
  async (newline) => {
    expect(await imported(CHECKLIST.replaceAll("\n", newline))).toMatchObject([
      {
        type: "bug",
        title: "Refuse a password that is empty",
        description: "It is accepted today.",
        acceptanceCriteria: ["Gives 400 & `<reason>`"],
        notes: "From standard input: Login",
      },
      { title: "Left over", acceptanceCriteria: ["npm test passes"] },
      { title: "Log out" },
      { title: "Pasted" },
      { title: "Hurried" },
    ]);
  },
);

test("a list with no box gives one item for each bullet", async () => {
  expect(await imported("1. One\n   - Detail\n2. Two\n")).toMatchObject([
    { title: "One", description: "- Detail" },
    { title: "Two" },
  ]);
});

test("stories keep their order and their dependencies on unfinished stories", async () => {
  const userStories = [
    { id: "001", title: "Last", priority: 7, dependsOn: ["002", "003"], passes: false },
    { id: "002", title: "First", priority: 1, acceptanceCriteria: ["Shows"] },
    { id: "003", title: "Finished", priority: 2, passes: true },
  ];
  expect(await imported({ userStories }, createBacklog([item("002")]))).toMatchObject([
    { id: "003", title: "First", priority: 2, acceptanceCriteria: ["Shows"] },
    { id: "004", title: "Last", priority: 2, dependsOn: ["003"] },
  ]);
});

test("a parallel group of tasks waits for the group before it", async () => {
  const tasks = [1, 1, 5].map((group) => ({ title: "Task", parallel_group: group }));
  const items = await imported({ tasks });
  expect(items.map(({ dependsOn }) => dependsOn)).toEqual([undefined, undefined, ["001", "002"]]);
});

const ISSUES = [
  {
    number: 9,
    title: "Nine",
    body: "Blocked by #4 and #2\r\n\r\n- [ ] Works",
    labels: [{ name: "type: bug" }, { name: "P1" }],
  },
  { number: 5, title: "Five", state: "CLOSED" },
  { number: 4, title: "Four", body: null },
];

test("open issues come oldest first, with their labels, boxes and dependencies", async () => {
  expect(await imported(ISSUES)).toMatchObject([
    { title: "Four", notes: "From issue #4" },
    { title: "Nine", type: "bug", priority: 1, acceptanceCriteria: ["Works"], dependsOn: ["001"] },
  ]);
});

test("a second import adds only what is new, also after a sweep", async () => {
  const backlog = createBacklog();
  await imported(ISSUES.slice(1), backlog);
  await backlog.store.update((all) => mapItems(all, (each) => ({ ...each, status: "done" })));
  await sweepBacklog(backlog.store);
  expect(await imported(ISSUES, backlog)).toMatchObject([{ title: "Nine", dependsOn: ["001"] }]);
  expect(await imported(ISSUES, backlog)).toEqual([]);
});

test.each([
  ["Only prose.", "is not a Markdown checklist"],
  [{ name: "A package" }, "is not a Markdown checklist"],
  [{ tasks: [{ id: 1 }] }, "entry 1 has no title"],
  [{ tasks: [{ title: "A", dependsOn: ["001"] }] }, "which is not in the file"],
  [{ tasks: [{ id: "a", title: "A", dependsOn: ["a"] }] }, "cycle"],
  [[{ title: "A", body: "" }], "number is missing"],
])("%j is refused", async (content, message) => {
  await expect(imported(content, createBacklog([item("001")]))).rejects.toThrow(message);
});

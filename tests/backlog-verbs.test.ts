import { expect, test } from "vitest";
import { createProject, item } from "./support/project.ts";

function backlogOf(options?: Parameters<typeof createProject>[0]) {
  const project = createProject(options);
  const json = async (...args: string[]) =>
    (await project.rauf("backlog", ...args, "--json")).json();
  return { ...project, json };
}

test("an item is added, edited, listed, unblocked, deleted and restored", async () => {
  const { json, rauf, items } = backlogOf();
  expect(
    await json("add", ".", "--title", "-1 is off", "--ac", "A", "--ac", "B", "--depends-on", "001"),
  ).toEqual(
    item("002", { title: "-1 is off", acceptanceCriteria: ["A", "B"], dependsOn: ["001"] }),
  );
  const edited = await json(
    "edit",
    ".",
    "002",
    "--ac",
    "C",
    "--status",
    "blocked",
    "--blocked-reason",
    "Why",
  );
  expect(edited).toMatchObject({ acceptanceCriteria: ["C"], blockedReason: "Why", priority: 2 });
  expect(await json("list", "--status", "blocked")).toEqual([edited]);
  expect(await json("unblock", ".")).toEqual({ unblockedCount: 1, unblockedIds: ["002"] });

  const unconfirmed = await rauf("backlog", "delete", "002");
  expect(unconfirmed).toMatchObject({ code: 2, stderr: expect.stringContaining("add --yes") });
  expect(await json("delete", "002", "--yes")).toEqual({ deleted: "002" });
  expect(items()).toHaveLength(1);
  expect(await json("restore", "--yes")).toMatchObject({ restored: true });
  expect(items()).toHaveLength(2);
});

test("escapes in an item do not reach the terminal", async () => {
  const hostile = "\u001b]0;title\u0007\u001b[2Jcafé\r";
  const { rauf } = backlogOf({ items: [item("001", { title: hostile, description: hostile })] });
  for (const { stdout } of await Promise.all([
    rauf("backlog", "list"),
    rauf("backlog", "show", "001"),
  ])) {
    expect(stdout).toContain("café");
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  }
});

test("8 adds at once give 8 items with 8 ids", async () => {
  const { json, items } = backlogOf({ items: [] });
  const added = await Promise.all(
    Array.from({ length: 8 }, (_, n) => json("add", "--title", `${n}`)),
  );
  expect(new Set(added.map(({ id }) => id)).size).toBe(8);
  expect(items()).toEqual(added.toSorted((first, second) => first.id - second.id));
});

test("validate exits 0 with warnings, 1 with errors and 2 with broken JSON", async () => {
  const backlog = (fields: object) => ({
    project: "p",
    description: "",
    items: [item("001", fields)],
  });
  const { rauf } = backlogOf({
    files: {
      "specs/a/backlog.json": backlog({ acceptanceCriteria: [] }),
      "specs/b/.rauf/backlog.json": backlog({ specReferences: ["specs/none.md"] }),
      "specs/c/backlog.json": "{",
    },
  });
  const results = await Promise.all(
    ["a", "b", "c"].map((name) =>
      rauf(
        "backlog",
        "validate",
        ".",
        "--backlog",
        `specs/${name}`,
        "--specs-dir",
        "specs",
        "--json",
      ),
    ),
  );
  expect(results.map(({ code, json }) => [code, json()])).toMatchObject([
    [0, { valid: true, findings: [{ severity: "warning", code: "EMPTY_AC" }] }],
    [1, { valid: false, findings: [{ severity: "error", code: "MISSING_SPEC", itemId: "001" }] }],
    [2, { error: { code: "INVALID_JSON" } }],
  ]);
});

test("done items are swept, viewed and purged", async () => {
  const done = item("001", { status: "done", completedAt: "2020-05-05T00:00:00Z" });
  const { json } = backlogOf({ items: [done] });
  expect(await json("sweep", "--yes")).toEqual({ archivedCount: 1, archivedMonths: ["2020-05"] });
  expect(await json("archive", "list")).toEqual([{ month: "2020-05", count: 1 }]);
  expect(await json("archive", "view", ".", "2020-05")).toEqual({
    month: "2020-05",
    items: [done],
  });
  expect(await json("archive", "purge", "--yes")).toEqual({
    purgedCount: 1,
    purgedMonths: ["2020-05"],
  });
});

test("import reads a file or standard input, and a dry run adds nothing", async () => {
  const { json, start, items } = backlogOf({
    items: [],
    files: { "TODO.md": "- [ ] From a file" },
  });
  expect(await json("import", "TODO.md", "--dry-run")).toMatchObject({
    addedCount: 0,
    items: [{ title: "From a file" }],
  });
  const { child, finished } = start(["backlog", "import", ".", "-"]);
  child.stdin.end('[{"number":1,"title":"From gh"}]');
  expect((await finished).stdout).toContain("Added 1 item.");
  expect(items()).toMatchObject([{ id: "001", title: "From gh" }]);
});

test("an answer is stored as typed, and starts no loop", async () => {
  const { json, items, spawns } = backlogOf({ items: [item("003", { status: "blocked" })] });
  const text = '- use "Postgres" $(now)\n';
  expect(await json("answer", ".", "003", text)).toEqual({ answered: "003", status: "pending" });
  expect(items()).toMatchObject([{ status: "pending", humanAnswer: text }]);
  expect(spawns()).toEqual([]);
});

test("reset archives done items, and with --clear the rest, which satisfy no dependency", async () => {
  const { json, statuses } = backlogOf({
    items: [item("001", { status: "done" }), item("002", { status: "in_progress" })],
  });
  expect(await json("reset", "--yes")).toMatchObject({ sweptCount: 1, stalledResetCount: 1 });
  expect(statuses()).toEqual({ "002": "pending" });
  expect(await json("reset", "--yes", "--clear")).toMatchObject({ sweptCount: 0, clearedCount: 1 });
  expect(await json("archive", "list")).toMatchObject([{ count: 2 }]);
  expect(await json("add", "--title", "A", "--depends-on", "002")).toHaveProperty("error");
  expect(await json("add", "--title", "A", "--depends-on", "001")).toMatchObject({ id: "003" });
});

test("add and edit set an item's agent, model and effort, and an empty value clears one", async () => {
  const project = createProject({ items: [item("001", { agent: "codex", model: "big" })] });
  const { rauf } = project;
  const flags = ["--agent", "claude", "--model", "", "--effort", "high", "--json"];
  const added = (await rauf("backlog", "add", "--title", "-x", ...flags)).json();
  expect(added).toMatchObject({ title: "-x", provider: "claude-cli", effort: "high" });
  expect(added).not.toHaveProperty("model");

  expect((await rauf("backlog", "edit", "001", "--agent", "nobody")).code).toBe(2);
  await rauf("backlog", "edit", "001", "--agent", "", "--effort", "low");
  expect(project.items()[0]).toEqual(item("001", { model: "big", effort: "low" }));
});

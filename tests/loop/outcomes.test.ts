import { expect, test } from "vitest";
import { createProject, item, parseLines } from "../support/project.ts";

test("each item lands as one verified commit on a new branch, and the tree is clean", async () => {
  const project = createProject({
    items: [item("002", { dependsOn: ["010"] }), item("010"), item("9", { priority: 1 })],
    verify: 'test -e "$RAUF_ITEM_ID.txt"',
  });
  const run = await project.run("--ndjson");
  expect(run).toMatchObject({ code: 0, stderr: "" });
  expect(project.landed()).toEqual(["9", "010", "002"]);
  expect(project.git("branch", "--show-current")).toMatch(/^rauf\//);
  expect(project.git("rev-list", "--count", "main")).toBe("1");
  expect(project.git("status", "--porcelain")).toBe("");
  expect(project.git("show", "--name-only", "--format=%s", "HEAD")).toBe(
    "[rauf] 002: Item 002\n\n.rauf/backlog.json\n002.txt",
  );

  const lines = parseLines(run.stdout);
  expect(lines.pop()).toEqual({ completedCount: 3, blockedCount: 0, cancelled: false });
  expect(lines).toEqual(project.events());
  expect(lines.map(({ seq }) => seq)).toEqual(lines.map((_, index) => index));
  expect([lines[0].type, lines.at(-1).type]).toEqual(["loop_started", "loop_completed"]);
  expect(
    lines.filter((event) => event.itemId === "9").map((event) => event.to ?? event.type),
  ).toEqual([
    ...["preparing", "item_selected", "executing", "llm_spawned", "llm_exited", "signal_parsed"],
    ...["staging", "queued", "verifying", "verify_started", "verify_finished", "landing"],
    ...["done", "item_completed"],
  ]);
  expect(project.state()).toMatchObject({ status: "complete", iteration: 3, currentItem: null });
  expect(project.read(".rauf/DONE")).toMatch(/^Loop completed.*\n$/);
});

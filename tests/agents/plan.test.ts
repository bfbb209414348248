import { expect, test } from "vitest";
import { item } from "../support/project.ts";
import { createRealProject } from "./real-project.ts";

test("the real claude plans a backlog, and its edits stay out of the project", async () => {
  const plan = { items: [item("csv", { description: "Write CSV", dependsOn: ["001"] })] };
  const project = await createRealProject({
    providers: ["claude-cli"],
    script: () => [
      { shell: `touch stray.txt; echo '${JSON.stringify(plan)}' > rauf-plan.json` },
      { text: "The plan is written." },
    ],
  });
  const { exitCode, all } = await project.rauf("backlog", "plan", "--goal", "Export", "--yes");
  expect({ exitCode, all }).toEqual({ exitCode: 0, all: expect.stringContaining("Added 1 item") });
  expect(project.items()[1]).toMatchObject({ id: "002", title: "Item csv", dependsOn: ["001"] });
  expect(project.exists("stray.txt")).toBe(false);
});

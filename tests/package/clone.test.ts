import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { createClone } from "./support.ts";

test("npm start sets a bare clone up, once, and runs the demo or rauf", async () => {
  const clone = createClone();
  const demo = await clone.run("npm", ["start"]);
  expect(demo.stdout).toContain("6 of 6");
  expect(demo.stderr).toMatch(/Installing[^]*Building/);
  expect(clone.git("status", "--porcelain")).toBe("");
  expect(clone.exists("node_modules/@temporalio")).toBe(false);

  // The project's verify command must not find the clone's tools.
  const project = createProject({ verify: "! command -v tsup" });
  const args = ["--prefix", clone.dir, "start", "--silent", "--", "loop", "run", ".", "--json"];
  const loop = await clone.run("npm", args, project.dir, { SCRATCH: project.scratch });
  expect(JSON.parse(loop.stdout)).toMatchObject({ completedCount: 1 });
  expect(loop.stderr).toBe("");

  clone.write("services/system/version.ts", 'export const VERSION = "9.9.9";\n');
  expect((await clone.run("npm", ["start", "--silent", "--", "version"])).stdout).toBe("9.9.9");
});

test("npm test sets a bare clone up", async () => {
  const clone = createClone();
  const { stdout } = await clone.run("npm", ["test", "--", "managed-text"], clone.dir, {
    NO_COLOR: "1",
  });
  expect(stdout).toMatch(/Test Files +1 passed/);
  expect(fs.existsSync(path.join(clone.dir, "dist/rauf.js"))).toBe(true);
});

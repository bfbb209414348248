import * as fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";
import { createClone, expectToWork } from "./support.ts";

test("the installed binary works with no Node on PATH and no clone", async () => {
  const clone = createClone();
  const { stdout } = await clone.run("sh", ["scripts/install-binary.sh", "--local"]);
  const rauf = path.join(clone.home, ".local/bin/rauf");
  expect(stdout).toContain(rauf);
  expect(
    clone.read(path.join(clone.home, ".local/share/doc/rauf/THIRD-PARTY-LICENSES.txt")),
  ).toMatch(/xstate/);
  expect(clone.git("status", "--porcelain")).toBe("");
  fs.rmSync(clone.dir, { recursive: true });
  await expectToWork(rauf, { node: false });

  // It finds an optional package through its package.json, and so goes on to ask for the next.
  const project = createProject();
  const client = `${project.home}/.rauf/packages/node_modules/@temporalio/client`;
  project.write(`${client}/package.json`, { main: "entry.js" });
  project.write(`${client}/entry.js`, "");
  project.git("remote", "add", "origin", project.dir);
  const options = { cwd: project.dir, env: project.env, extendEnv: false };
  await expect(execa(rauf, ["worker", "--temporal", "localhost:7233"], options)).rejects.toThrow(
    "needs the package @temporalio/envconfig",
  );
});

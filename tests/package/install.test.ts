import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { expectLibraryToWork } from "./library.ts";
import { type Clone, createClone, expectToWork } from "./support.ts";

/** Installs into a project and globally, and gives the two commands. */
async function installBothWays(clone: Clone, source: string, ...globalFlags: string[]) {
  const [app, prefix] = ["app", "prefix"].map((name) => path.join(clone.scratch, name));
  clone.write(path.join(app, "package.json"), { private: true });
  await clone.run("npm", ["install", source], app);
  await clone.run(
    "npm",
    ["install", "--global", "--prefix", prefix, ...globalFlags, source],
    clone.scratch,
  );
  fs.rmSync(clone.dir, { recursive: true });
  return [path.join(app, "node_modules/.bin/rauf"), path.join(prefix, "bin/rauf")];
}

test("the tarball holds all that it needs, and runs outside the checkout, as a command and as a library", async () => {
  const clone = createClone();
  const { stdout } = await clone.run("npm", [
    "pack",
    "--silent",
    "--pack-destination",
    clone.scratch,
  ]);
  for (const rauf of await installBothWays(
    clone,
    path.join(clone.scratch, stdout),
    "--ignore-scripts",
  )) {
    await expectToWork(rauf);
  }

  const installed = "../app/node_modules/rauf";
  const licenses = clone.read(`${installed}/dist/THIRD-PARTY-LICENSES.txt`);
  for (const name of ["execa", "preact", "xstate", "yargs", "zod"]) {
    expect(licenses).toMatch(new RegExp(`^${name} \\S+ \\(MIT\\)\\n\\n[^=]*Copyright`, "m"));
  }
  expect(clone.readJson(`${installed}/schemas/backlog.schema.json`).required).toContain("items");
  expect(clone.readJson(`${installed}/package.json`).dependencies).toBeUndefined();
  expect(clone.exists("../app/node_modules/@temporalio")).toBe(false);
  await expectLibraryToWork(clone, path.join(clone.scratch, "app"));
});

test("a git URL installs, and runs outside the checkout", async () => {
  const clone = createClone();
  for (const rauf of await installBothWays(clone, `git+file://${clone.dir}`)) {
    await expectToWork(rauf);
  }
});

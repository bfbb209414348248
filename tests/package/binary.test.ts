import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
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
});

import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProject, item } from "../support/project.ts";
import { createClone } from "./support.ts";

const tool = (name: string) => path.resolve(import.meta.dirname, "../../node_modules", name);

test("a program type-checks against the tarball, and holds two runs of its own provider", async () => {
  const clone = createClone();
  const app = path.join(clone.scratch, "app");
  const packed = await clone.run("npm", ["pack", "--silent", "--pack-destination", clone.scratch]);
  clone.write(path.join(app, "package.json"), { private: true });
  await clone.run("npm", ["install", path.join(clone.scratch, packed.stdout)], app);
  fs.rmSync(clone.dir, { recursive: true });

  fs.copyFileSync(path.join(import.meta.dirname, "consumer/main.mts"), path.join(app, "main.mts"));
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    skipLibCheck: false,
    types: ["node"],
    typeRoots: [tool("@types")],
  };
  clone.write(path.join(app, "tsconfig.json"), { compilerOptions, files: ["main.mts"] });
  await clone.run(tool(".bin/tsc"), [], app);

  const first = createProject({ items: [item("001"), item("002")] });
  const second = createProject({ items: [item("001", { title: "Never ends" })] });
  const { stdout } = await clone.run("node", ["main.mjs", first.dir, second.dir], app);
  expect(JSON.parse(stdout)).toEqual({
    asked: { question: "Where?", state: "COMPLETE" },
    stopped: { live: true, disposalsBefore: 0, cancelled: true },
    refusal: "VALIDATION_ERROR",
    disposals: 1,
    builtIn: "codex",
  });
  expect([first.landed(), second.landed()]).toEqual([["001", "002"], []]);
  expect(first.read("002.txt")).toBe("done\n");
});

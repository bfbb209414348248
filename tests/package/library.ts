import * as fs from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { createProject, item } from "../support/project.ts";
import type { Clone } from "./support.ts";

const tool = (name: string) => path.resolve(import.meta.dirname, "../../node_modules", name);

/** A program type-checks against the rauf that `app` has installed, and holds two runs of its own provider. */
export async function expectLibraryToWork(clone: Clone, app: string) {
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
}

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { build } from "tsup";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    sandboxStage: string;
  }
}

/**
 * Puts rauf, Node and npm in a folder that an ordinary user can enter. The tests' projects go there
 * too, since it is outside the temp folder, where everything could be written.
 */
export async function setup(project: TestProject) {
  await build({ silent: true });
  const parent = process.getuid?.() === 0 ? "/opt" : homedir();
  const stage = fs.realpathSync(fs.mkdtempSync(path.join(parent, "rauf-sandbox-tests-")));
  const node = fs.realpathSync(process.execPath);
  const copy = (source: string, name: string) =>
    execFileSync("cp", ["-a", source, path.join(stage, name)]);
  copy("dist", "dist");
  copy(".cache/sandbox/node_modules", "node_modules");
  copy(node, "node");
  copy(path.join(node, "../../lib/node_modules/npm"), "npm");
  execFileSync("chmod", ["-R", "a+rX", stage]);
  project.provide("sandboxStage", stage);
  return () => fs.rmSync(stage, { recursive: true });
}

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { build } from "tsup";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  interface ProvidedContext {
    stage: string;
  }
}

/**
 * Puts rauf, Node and the agents in a folder that every user can enter, which the checkout may not
 * be. Under root the tests run them as an ordinary user, because Claude Code refuses root.
 */
export async function setup(project: TestProject) {
  await build({ silent: true });
  const stage = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rauf-agents-")));
  fs.cpSync("dist", path.join(stage, "dist"), { recursive: true });
  linkOrCopy(fs.realpathSync(process.execPath), path.join(stage, "node"));
  if (fs.existsSync(".cache/agents/node_modules")) {
    linkOrCopy(".cache/agents/node_modules", path.join(stage, "node_modules"));
    linkOrCopy(".cache/sandbox/node_modules", path.join(stage, "dist/node_modules"));
  }
  execFileSync("chmod", ["-R", "a+rX", stage]);
  project.provide("stage", stage);
  return () => fs.rmSync(stage, { recursive: true });
}

function linkOrCopy(source: string, target: string): void {
  try {
    execFileSync("cp", ["-al", source, target], { stdio: "ignore" });
  } catch {
    // Hard links do not cross file systems.
    fs.rmSync(target, { recursive: true, force: true });
    execFileSync("cp", ["-a", source, target]);
  }
}

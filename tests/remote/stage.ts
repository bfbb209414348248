import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { build } from "tsup";
import type { TestProject } from "vitest/node";

/** Puts rauf, Node, Temporal's packages and the agents where an ordinary user can run them. */
export async function setup(project: TestProject) {
  await build({ silent: true });
  const stage = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rauf-workers-")));
  const copies = {
    dist: "dist",
    node: process.execPath,
    packages: ".cache/temporal-sdk",
    agents: ".cache/agents",
  };
  // Hard links do not cross file systems.
  const linkOrCopy = 'cp -al "$0" "$1" 2> /dev/null || { rm -rf "$1"; cp -a "$0" "$1"; }';
  for (const [name, source] of Object.entries(copies))
    execFileSync("sh", ["-c", linkOrCopy, fs.realpathSync(source), path.join(stage, name)]);
  execFileSync("chmod", ["-R", "a+rX", stage]);
  project.provide("stage", stage);
  return () => fs.rmSync(stage, { recursive: true });
}

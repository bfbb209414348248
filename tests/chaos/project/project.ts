import { readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { readText } from "../../../services/system/files.ts";
import { createScratchProject, item } from "../../support/scratch-project.ts";
import { findTool } from "../../support/system-tools.ts";
import type { Scenario } from "../scenario.ts";
import { User } from "./user.ts";

export const ANSWER = "Take the second one";

export type Project = ReturnType<typeof createProject>;

/** One trial's folder: a user's repository, and beside it the ledgers that the scripts keep. */
export function createProject(scenario: Scenario) {
  const { items, hooks, committed, litters, sandbox } = scenario;
  const scratch = createScratchProject({ prefix: "rauf-chaos-" });
  const { bin, env, git, write } = scratch;
  const ledgers = path.join(scratch.scratch, "ledgers");
  const variables = {
    LEDGERS: ledgers,
    HOOKS: hooks,
    LITTERS: String(litters),
    ANSWER,
    // An agent that has deleted its `.git` must not find a repository above the trial's folder.
    GIT_CEILING_DIRECTORIES: scratch.scratch,
  };
  Object.assign(env, variables);

  for (const name of ["agent.sh", "verify.sh"]) write(path.join(bin, name), script(name));
  if (hooks !== "none") write(".git/hooks/pre-commit", script("pre-commit.sh"));
  if (sandbox) symlinkSync(findTool("bwrap") ?? "bwrap", path.join(bin, "bwrap"));
  write("shared.txt", "first\n");
  for (const { id, steps, contends } of items) {
    write(`${id}.old`, "");
    write(`${ledgers}/${id}.steps`, `${steps.join("\n")}\n`);
    if (contends) write(`${ledgers}/${id}.contends`, "");
  }
  const writeRaufFiles = () =>
    scratch.writeRaufFiles({
      items: items.map(({ id, dependsOn }) => item(id, { dependsOn })),
      agent: path.join(bin, "agent.sh"),
      verify: "verify.sh",
      options: {
        maxIterations: 200,
        backoffSeconds: 0.001,
        circuitBreakerThreshold: 50,
        sandbox: sandbox ? "required" : "off",
        sandboxAllow: { read: [bin], write: [ledgers], env: Object.keys(variables) },
      },
    });
  if (committed) writeRaufFiles();
  const user = new User(scratch, scenario.userEdits);
  if (!committed) writeRaufFiles();

  /** A missing file is empty. */
  const read = (file: string) => readText(scratch.path(file)) ?? "";
  return {
    ...scratch,
    scenario,
    ledgers,
    user,
    read,
    lines: (file: string) => linesOf(read(file)),
    ledger: (name: string) => linesOf(read(path.join(ledgers, name))),
    gitLines: (...args: string[]) => linesOf(git(...args)),
  };
}

function script(name: string): string {
  return readFileSync(path.join(import.meta.dirname, name), "utf8");
}

function linesOf(text: string): string[] {
  return text.split("\n").filter(Boolean);
}

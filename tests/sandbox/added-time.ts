// Prints what the sandbox adds to a command, in a HOME with Claude's folder and many credentials.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { claudeCli } from "../../providers/claude-cli.ts";
import type { SandboxMode } from "../../schemas/sandbox.ts";
import { checkoutAt } from "../../services/git/checkout.ts";
import { starterFor } from "../../services/workspace/run-in.ts";
import { hiddenPaths } from "../../services/workspace/sandbox/credentials.ts";
import { expandPath } from "../../services/workspace/sandbox/find-paths.ts";

const ROUNDS = 51;
const HIDDEN = 30;

const home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "rauf-time-")));
for (const name of Object.keys(process.env)) if (name !== "PATH") delete process.env[name];
process.env.HOME = home;
const hidden = hiddenPaths().flatMap((text) => expandPath(text, process.env));
for (const folder of hidden.filter((file) => file.startsWith(home)).slice(0, HIDDEN)) {
  fs.mkdirSync(folder, { recursive: true });
}
const [top, records] = ["project", ".rauf/workspaces/pool/1"].map((name) => path.join(home, name));
const directory = path.join(records, "project");
execFileSync("git", ["init", "--quiet", top]);
execFileSync("git", ["clone", "--quiet", "--shared", top, directory], { stdio: "ignore" });

async function time(sandbox: SandboxMode): Promise<number> {
  const settings = { sandbox, sandboxAllow: {}, timeoutMs: 60_000, redact: String };
  const checkout = checkoutAt(top)!;
  const workspace = { checkout, projectPath: top, directory, records, slot: 1, settings };
  const start = starterFor(workspace, "1", claudeCli.needs!(process.env));
  const began = performance.now();
  const { exitCode } = await start({ binary: "true", args: [], cwd: directory, timeoutMs: 60_000 });
  if (exitCode !== 0) throw new Error(`The command exited with code ${exitCode}`);
  return performance.now() - began;
}

const times = new Map<SandboxMode, number[]>([
  ["off", []],
  ["required", []],
  ["strict", []],
]);
for (let round = 0; round < ROUNDS; round++) {
  for (const [mode, list] of times) list.push(await time(mode));
}
for (const [mode, list] of times) {
  const median = list.toSorted((one, other) => one - other)[(ROUNDS - 1) / 2];
  console.log(`${mode}: median ${median.toFixed(0)} ms, first ${list[0].toFixed(0)} ms`);
}
fs.rmSync(home, { recursive: true });

import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { createProject, createSandbox, item, RAUF } from "./support/project.ts";

test("a mistake is exit 2 with no stack trace, and is JSON on stdout under --json", async () => {
  const { rauf } = createProject();
  const [unknown, badValue, notFound] = await Promise.all([
    rauf("backlog", "lst"),
    rauf("backlog", "add", "--title", "x", "--priority", "9"),
    rauf("--json", "backlog", "show", "9"),
  ]);
  expect(unknown).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("list, show"),
  });
  expect((await rauf("nonesuch", "--help")).code).toBe(2);
  expect(badValue.code).toBe(2);
  expect(badValue.stderr).toBe(
    'Error: Invalid values:\n  --priority cannot be "9". It is one of 1, 2, 3, 4.\nSee: rauf backlog add --help\n',
  );
  expect(notFound).toMatchObject({ code: 2, stderr: "" });
  expect(notFound.json()).toMatchObject({ error: { code: "NOT_FOUND", details: { itemId: "9" } } });
});

test("help shows five commands first, then all, and a command's flags with their choices", async () => {
  const { rauf } = createSandbox();
  const [all, one] = await Promise.all([rauf(), rauf("backlog", "add", "--help")]);
  expect([all.code, one.code]).toEqual([0, 0]);
  expect(all.stdout).toMatch(/Start here:\n(rauf .*\n){5}\nAll commands:[^]*rauf doctor/);
  expect(one.stdout).toMatch(/--priority +N: .*choices: 1, 2, 3, 4/s);
});

test("on Windows a command that needs processes refuses and names WSL, and reading works", () => {
  const { dir, env } = createProject({ items: [item("001")] });
  const windows = 'data:text/javascript,Object.defineProperty(process,"platform",{value:"win32"})';
  const rauf = (...words: string[]) =>
    spawnSync("node", ["--import", windows, RAUF, ...words], { cwd: dir, env, encoding: "utf8" });
  expect(rauf("loop", "run")).toMatchObject({ status: 2, stderr: expect.stringContaining("WSL") });
  expect(rauf("backlog", "list")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("001"),
  });
});

test("a slow reader gets all of a long output, and one that leaves causes no error", async () => {
  const items = Array.from({ length: 300 }, (_, n) => item(`${n}`, { notes: "x".repeat(4000) }));
  const { dir, env } = createProject({ items });
  const list = `node "${RAUF}" backlog list --json`;
  const piped = (reader: string) =>
    spawnSync("bash", ["-o", "pipefail", "-c", `${list} | ${reader}`], {
      cwd: dir,
      env,
      encoding: "utf8",
      maxBuffer: 1e8,
    });
  expect(JSON.parse(piped("(sleep 0.5; cat)").stdout)).toEqual(items);
  expect(piped("head -1")).toMatchObject({ status: 0, stdout: "[\n", stderr: "" });
});

test("bash completes commands, flags and their values", () => {
  const sandbox = createSandbox();
  const { env, bin } = sandbox;
  sandbox.write(path.join(bin, "rauf"), `#!/bin/sh\nexec node "${RAUF}" "$@"`);
  const script = `eval "$(rauf completion bash)"
    for line; do
      IFS=, read -a COMP_WORDS <<< "\${line// /,},"; COMP_CWORD=-1
      _rauf_yargs_completions; echo "\${COMPREPLY[*]}"
    done`;
  const lines = ["rauf backlog archive ", "rauf backlog list . --st", "rauf backlog add --type b"];
  const output = execFileSync("bash", ["-c", script, "bash", ...lines], {
    env: { ...env, SHELL: "/bin/zsh" },
    encoding: "utf8",
  });
  expect(output).toBe("list view purge\n--status\nbug bugfix\n");
});

test("config keeps unknown keys, checks values and is for its owner's eyes", async () => {
  const sandbox = createSandbox();
  const { rauf, home, readJson } = sandbox;
  const file = path.join(home, ".rauf/config.json");
  sandbox.write(file, { mine: 1, defaultAgent: "codex" });
  const codes = await Promise.all(
    [
      ["port", "8080"],
      ["providers.generic-cli.env.LEVEL", "3"],
      ["port", "abc"],
      ["prot", "1"],
      ["defaultProvider", "nobody"],
    ].map(async (setting) => (await rauf("config", "set", ...setting)).code),
  );
  expect(codes).toEqual([0, 0, 2, 2, 2]);
  const providers = { "generic-cli": { env: { LEVEL: "3" } } };
  expect(readJson(file)).toEqual({ mine: 1, defaultAgent: "codex", port: 8080, providers });
  expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  expect((await rauf("config", "get", "defaultProvider")).stdout).toBe("codex\n");
  await Promise.all([
    rauf("config", "unset", "port"),
    rauf("config", "set", "providers.codex.apiKey", "made-up"),
  ]);
  expect((await rauf("config", "list", "--json")).json()).toMatchObject({
    port: 5173,
    providers: { ...providers, codex: { apiKey: "[redacted]" } },
  });
});

test("migrate sets rauf up from the old layout, keeps the old files, and says what is left", async () => {
  const sandbox = createSandbox();
  const { rauf, write, readJson } = sandbox;
  expect(await rauf("migrate")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("rauf install ."),
  });

  const backlog = { project: "old", description: "", items: [item("007")] };
  write(".ralph.json", { ralph: true, profile: { verify: "make ci" }, options: { model: "m" } });
  write(".ralph/backlog.json", { ...backlog, items: "broken" });
  write(".ralph/progress.md", "A note\n");
  write("CLAUDE.md", "End with RALPH_DONE\n");
  expect((await rauf("migrate")).code).toBe(2);
  expect(fs.existsSync(path.join(sandbox.dir, ".rauf"))).toBe(false);

  write(".ralph/backlog.json", backlog);
  expect(await rauf("migrate", ".")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("CLAUDE.md tells agents"),
  });
  expect(readJson(".rauf.json")).toMatchObject({
    rauf: true,
    profile: { verify: "make ci" },
    options: { model: "m" },
  });
  expect([readJson(".rauf/backlog.json"), readJson(".ralph/backlog.json")]).toEqual([
    backlog,
    backlog,
  ]);
  expect(sandbox.read(".rauf/progress.md")).toBe("A note\n");
  expect((await rauf("migrate", "--json")).json()).toEqual({ migrated: false });
});

test("doctor does not say Ready when no item can run", async () => {
  const blocked = item("001", { status: "blocked" });
  const stuck = createProject({ items: [blocked, item("002", { dependsOn: ["001"] })] });
  const free = createProject({ items: [blocked, item("002")] });
  expect((await stuck.rauf("doctor")).stdout).toMatch(/no item can run.\n$/);
  expect((await free.rauf("doctor")).stdout).toMatch(/Ready: rauf loop run .\n$/);
});

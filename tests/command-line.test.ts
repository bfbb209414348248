import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { version } from "../package.json";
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
  expect(badValue.code).toBe(2);
  expect(badValue.stderr).toBe(
    'Error: --priority takes one of 1, 2, 3, 4, not "9".\nSee: rauf backlog add --help\n',
  );
  expect(notFound).toMatchObject({ code: 2, stderr: "" });
  expect(notFound.json()).toMatchObject({ error: { code: "NOT_FOUND", details: { itemId: "9" } } });
});

test("help lists the verbs, and a verb's flags", async () => {
  const { rauf } = createSandbox();
  const [all, one] = await Promise.all([rauf(), rauf("backlog", "add", "--help")]);
  expect(all).toMatchObject({ code: 0, stdout: expect.stringContaining("backlog archive list") });
  expect(one).toMatchObject({ code: 0, stdout: expect.stringContaining("--depends-on IDS") });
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
    for COMP_LINE; do COMP_POINT=\${#COMP_LINE}; _rauf; echo "\${COMPREPLY[*]}"; done`;
  const lines = ["rauf backlog archive ", "rauf backlog list . --st", "rauf backlog add --type b"];
  const output = execFileSync("bash", ["-c", script, "bash", ...lines], { env, encoding: "utf8" });
  expect(output).toBe("list view purge\n--status\nbug bugfix\n");
});

test("the code cache of one build is never used for another", async () => {
  const { dir, env } = createSandbox();
  for (const file of ["rauf.js", "program.js", "package.json"]) {
    fs.copyFileSync(path.join(path.dirname(RAUF), file), path.join(dir, file));
  }
  const run = () =>
    JSON.parse(
      execFileSync("node", ["rauf.js", "version", "--json"], { cwd: dir, env, encoding: "utf8" }),
    );
  expect([run(), run()]).toEqual([{ version }, { version }]);
  expect(fs.readdirSync(path.join(dir, "cache"))).toEqual(["version"]);

  const program = path.join(dir, "program.js");
  const sameLength = version.replace(/\d/g, "7");
  fs.writeFileSync(
    program,
    fs.readFileSync(program, "utf8").replaceAll(`"${version}"`, `"${sameLength}"`),
  );
  expect(run()).toEqual({ version: sameLength });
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

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { renderInstructions, renderReviewInstructions } from "../../artifacts/instructions.ts";
import { createSandbox, item } from "../../tests/support/project.ts";
import { resolvePaths } from "../store/paths.ts";
import { acquireRunLock } from "../store/run-lock.ts";
import { install, previewUpdate, update } from "./install.ts";
import { withSetting } from "./profile.ts";
import { uninstall } from "./uninstall.ts";

function setUp() {
  const sandbox = createSandbox("my prøject");
  const at = (file: string) => path.join(sandbox.dir, file);
  const write = (file: string, content: unknown) => sandbox.write(file, content);
  return { ...sandbox, at, write, paths: resolvePaths(sandbox.dir) };
}

const changed = (report) => report.actions.filter(({ action }) => action !== "skipped");

test("the instructions are short, and no line of them is a signal", () => {
  const profile = { verify: "npm test" };
  expect(Buffer.byteLength(renderInstructions(profile))).toBeLessThan(2000);
  expect(renderInstructions(profile) + renderReviewInstructions(profile)).not.toMatch(/^\s*RAUF_/m);
});

test.each([
  ["CRLF and a byte-order mark", Buffer.from("\uFEFF# Mine\r\n\r\ncafé\r\n")],
  ["no final newline", Buffer.from("mine")],
  ["Latin-1", Buffer.from("caf\xE9\n\n\n", "latin1")],
  ["nothing", Buffer.from("")],
  ["UTF-16", Buffer.from("\uFEFFmine\r\n", "utf16le")],
])("a user's files with %s come through install, update and uninstall", async (_name, bytes) => {
  const { paths, at } = setUp();
  const files = ["CLAUDE.md", "AGENTS.md", ".gitignore"].map(at);
  for (const file of files) fs.writeFileSync(file, bytes, { mode: 0o600 });
  await install(paths);
  await update(paths, (profile) => withSetting(profile, "test", "make é"));
  for (const file of files) expect(fs.readFileSync(file).subarray(0, bytes.length)).toEqual(bytes);
  await uninstall(paths);
  for (const file of files) {
    expect(fs.readFileSync(file)).toEqual(bytes);
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  }
});

test("CLAUDE.md stays a link to AGENTS.md, which gets one note", async () => {
  const { paths, at, write, read } = setUp();
  write("AGENTS.md", "mine\n");
  fs.symlinkSync("AGENTS.md", at("CLAUDE.md"));
  await install(paths);
  expect(read("AGENTS.md").match(/## rauf/g)).toHaveLength(1);
  await uninstall(paths);
  expect(fs.readlinkSync(at("CLAUDE.md"))).toBe("AGENTS.md");
  expect(read("CLAUDE.md")).toBe("mine\n");
});

test("a file that is linked from outside the project is not written", async () => {
  const { paths, at, write, read } = setUp();
  write("../shared.md", "mine\n");
  fs.symlinkSync("../shared.md", at("CLAUDE.md"));
  expect((await install(paths)).warnings[0]).toMatch(/CLAUDE.md was left alone/);
  expect(read("../shared.md")).toBe("mine\n");
});

test("installing again changes nothing, and keeps options, items, notes and rules", async () => {
  const { paths, write, read, readJson } = setUp();
  await install(paths, { commands: { test: "make test" } });
  expect(readJson(".rauf.json").options).not.toHaveProperty("maxIterations");
  expect(changed(await install(paths))).toEqual([]);

  write(".rauf.json", { ...readJson(".rauf.json"), mine: 1, options: { maxIterations: 7, x: 2 } });
  write(".rauf/RAUF.md", `${read(".rauf/RAUF.md")}Use tabs.\n`);
  write(".rauf/backlog.json", "even if it is broken");
  write(".rauf/progress.md", "learned");
  await install(paths, { commands: { lint: "make lint" } });
  expect(readJson(".rauf.json")).toMatchObject({ mine: 1, options: { maxIterations: 7, x: 2 } });
  expect(read(".rauf/RAUF.md")).toMatch(/make test && make lint[^]*Use tabs\.\n$/);
  expect(read(".rauf/backlog.json") + read(".rauf/progress.md")).toBe(
    "even if it is brokenlearned",
  );

  await uninstall(paths);
  expect(read(".rauf/RAUF.md")).toMatch(/Use tabs/);
});

test("a verify command that the user wrote outlasts a change of the other commands", async () => {
  const { paths } = setUp();
  await install(paths);
  await update(paths, (profile) => withSetting(profile, "verify", "./ci.sh"));
  const { profile, warnings } = await install(paths, { commands: { test: "make" } });
  expect(profile.verify).toBe("./ci.sh");
  expect(warnings).toEqual([expect.stringMatching(/your own/)]);
});

test("an installation by the original rauf is updated in place", async () => {
  const { paths, write, read } = setUp();
  const review = "The old review text\n";
  const artifactHashes = { "REVIEW.md": createHash("sha256").update(review).digest("hex") };
  write(".rauf.json", { rauf: true, profile: { verify: "make" }, artifactHashes });
  write(".rauf/REVIEW.md", review);
  write(".rauf/RAUF.md", "A\n<!-- rauf:managed:start -->\nstale\n<!-- rauf:managed:end -->\nB\n");
  write("CLAUDE.md", "A\n\n<!-- rauf:start -->\nstale\n<!-- rauf:end -->\n\nB\n");
  write(".gitignore", "**/.rauf/state.json\n");

  expect(changed(previewUpdate(paths))).not.toEqual([]);
  expect(read("CLAUDE.md")).toMatch(/stale/);
  await update(paths);
  expect(changed(previewUpdate(paths))).toEqual([]);
  for (const file of [".rauf/RAUF.md", "CLAUDE.md"]) {
    expect(read(file)).toMatch(/^A\n(?![^]*stale)[^]*\nB\n$/);
  }
  expect(read(".rauf/REVIEW.md")).toMatch(/RAUF_REVIEW/);
  expect(read(".gitignore").match(/state\.json/g)).toHaveLength(1);
  await uninstall(paths);
  expect(read("CLAUDE.md")).toBe("A\n\nB\n");
});

test("uninstall keeps the backlog, archive, notes and parked work, and logs stay ignored", async () => {
  const { paths, write, git, exists } = setUp();
  await install(paths);
  write(".rauf/archive/2026-01.json", { month: "2026-01", items: [item("001")] });
  write(".rauf/transcripts/001.log", "a secret");
  git("commit", "--allow-empty", "--message", "Parked");
  git("update-ref", "refs/rauf/parked/x", "HEAD");
  await uninstall(paths);
  expect(git("ls-files", "--others", "--exclude-standard").split("\n")).toEqual([
    ".rauf/archive/2026-01.json",
    ".rauf/backlog.json",
    ".rauf/progress.md",
  ]);
  expect(exists(".rauf/transcripts/001.log")).toBe(true);
  expect(git("for-each-ref", "refs/rauf")).not.toBe("");
});

test("nothing is changed under a live run, even one of another backlog", async () => {
  const { paths, dir, exists } = setUp();
  await install(paths);
  const lock = acquireRunLock(resolvePaths(dir, "specs/x"));
  for (const verb of [install, update, uninstall]) {
    await expect(verb(paths)).rejects.toMatchObject({ code: "LOCK_CONFLICT" });
  }
  lock.release();
  expect(exists(".rauf.json")).toBe(true);
});

test("a project's format check still passes with a backlog that it would lay out otherwise", async () => {
  const { paths, dir, write } = setUp();
  write("package.json", { scripts: { format: "oxfmt --check" } });
  await install(paths);
  write(".rauf/backlog.json", { project: "", description: "", items: [item("001")] });
  const oxfmt = path.resolve("node_modules/.bin/oxfmt");
  const check = () => spawnSync(oxfmt, ["--check"], { cwd: dir }).status;
  expect(check()).toBe(0);
  write(".prettierignore", "");
  expect(check()).toBe(1);
});

test("a CLAUDE.md that imports AGENTS.md is left alone", async () => {
  const { paths, write, read } = setUp();
  write("CLAUDE.md", "@AGENTS.md\n");
  await install(paths);
  expect(read("CLAUDE.md")).toBe("@AGENTS.md\n");
  expect(read("AGENTS.md")).toContain("## rauf");
});

test("install says what verify leaves out, and that it runs no tests", async () => {
  const { paths, write } = setUp();
  write("package.json", { scripts: { build: "tsc", test: "jest --watch" } });
  expect((await install(paths)).warnings).toEqual([
    expect.stringContaining('"npm test": it never ends'),
    expect.stringContaining("runs no tests"),
  ]);
});

test("what the verify command builds is ignored", async () => {
  const { paths, write, git } = setUp();
  write("CMakeLists.txt", "project(a NONE)");
  const { profile } = await install(paths);
  write(`${/-B (\S+)/.exec(profile.verify)[1]}/CMakeCache.txt`, "");
  expect(git("status", "--porcelain", "--untracked-files=all")).not.toContain("CMakeCache");
});

test("the backlog's schema has the id that other tools know it by", async () => {
  const { paths, readJson } = setUp();
  await install(paths);
  expect(readJson(".rauf/backlog.schema.json").$id).toBe(
    "https://raw.githubusercontent.com/garygentry/rauf/main/schemas/backlog.schema.json",
  );
});

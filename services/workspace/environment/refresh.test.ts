import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { createSandbox } from "../../../tests/support/project.ts";
import { checkoutAt } from "../../git/checkout.ts";
import { listIgnored } from "../../git/status.ts";
import { gitOnFiles } from "../workspace.ts";
import { dependencyAdvice, describeDifferences } from "./differences.ts";
import { ignoredEdits, placedFiles } from "./edits.ts";
import { dependencyCommand } from "./install-command.ts";
import { findInstallations } from "./installations.ts";
import { refreshEnvironment } from "./refresh.ts";

const GITIGNORE = ".env\nnode_modules/\ndist/\nlib/\nspecs/\n.claude/\n*.bin\n.venv/\n";

/** A checkout with these tracked and ignored files, and a workspace of it. */
function createCheckout(tracked = {}, ignored = {}, settings = {}) {
  const sandbox = createSandbox();
  const commit = (files) => {
    for (const [file, content] of Object.entries(files)) sandbox.write(file, content);
    sandbox.git("add", "--force", ...Object.keys(files));
    sandbox.git("commit", "--quiet", "--message", "Change");
  };
  commit({ ".gitignore": GITIGNORE, "src/a.js": "a", ...tracked });
  for (const [file, content] of Object.entries(ignored)) sandbox.write(file, content);

  function open(name: string) {
    const directory = path.join(sandbox.scratch, name);
    const workspace = {
      checkout: checkoutAt(sandbox.dir)!,
      projectPath: sandbox.dir,
      directory,
      records: `${directory}-records`,
      slot: 1,
      settings: { timeoutMs: 30_000, sandbox: "off", secrets: [], ...settings } as any,
    };
    for (const folder of [directory, workspace.records]) fs.mkdirSync(folder);
    const sh = (script: string) =>
      execFileSync("sh", ["-ec", script], { cwd: directory, env: sandbox.env, encoding: "utf8" });
    return {
      workspace,
      directory,
      sh,
      read: (file: string) => sandbox.read(path.join(directory, file)),
      files: () => sh("find . ! -type d | cut -c3- | LC_ALL=C sort").trim().split("\n"),
      async refresh(request = {}) {
        await gitOnFiles(workspace, ["read-tree", "--reset", "-u", "HEAD"]);
        const usual = { role: "agent", itemId: "001", alsoNeeded: [], keepOutputs: false } as const;
        return refreshEnvironment(workspace, await listIgnored(sandbox.dir), {
          ...usual,
          alsoNeeded: [],
          ...request,
        });
      },
    };
  }
  return { sandbox, commit, open, ...open("workspace") };
}

const DEPENDENCIES = {
  ".env": "KEY=1\n",
  "node_modules/a/lib/index.js": "aaa",
  "node_modules/b/lib/index.js": "bbb",
};

describe("the ignored files", () => {
  test.each([
    "rm -r .env node_modules",
    "echo KEY=2 > .env; echo xxx > node_modules/a/lib/index.js",
    "cp -p node_modules/a/lib/index.js t; echo -n xxx > node_modules/a/lib/index.js; touch -r t node_modules/a/lib/index.js",
    "cd node_modules; mv a c; mv b a; mv c b",
    "mv node_modules/a t; rm -r node_modules; mv t node_modules",
    "rm .env; mkdir .env",
    'rm -r node_modules; ln -s "$SCRATCH/project/node_modules" .',
    "mkdir -p dist/x node_modules/c; touch dist/x/y node_modules/c/z; chmod 555 dist/x dist node_modules/c src",
    "git init -q src; git init -q new; touch \"$(printf 'caf\\351')\"",
  ])("are the checkout's again after: %s", async (script) => {
    const { sandbox, refresh, sh, files, read } = createCheckout({}, DEPENDENCIES);
    await refresh();
    const before = files();
    sh(script);
    await refresh();
    expect(files()).toEqual(before);
    expect(sh("find . -type d ! -perm -700")).toBe("");
    for (const [file, content] of Object.entries(DEPENDENCIES)) {
      expect([read(file), sandbox.read(file)]).toEqual([content, content]);
    }
  });

  test("are copied again only where they changed, in the workspace or in the checkout", async () => {
    const { sandbox, refresh, sh, read, directory } = createCheckout({}, DEPENDENCIES);
    const changedAt = () => fs.statSync(`${directory}/node_modules/b/lib/index.js`).ctimeMs;
    await refresh();
    const first = changedAt();
    sh("mkdir node_modules/.cache; rm node_modules/a/lib/index.js");
    sandbox.write(".env", "KEY=22\n");
    await refresh();
    expect([changedAt(), read(".env")]).toEqual([first, "KEY=22\n"]);
  });

  test("leave out tracked paths, rauf's own files and linked worktrees", async () => {
    const { sandbox, refresh, files, read } = createCheckout(
      { "lib/kept.js": "committed", ".gitignore": `${GITIGNORE}.rauf/\n` },
      {
        "lib/kept.js": "modified",
        "lib/made.js": "",
        ".rauf/state.json": "",
        ".rauf/RAUF.md": "",
        ".rauf/mine.sh": "",
      },
    );
    sandbox.git("worktree", "add", "--quiet", ".claude/worktrees/one");
    await refresh();
    expect(files()).toEqual([
      ".gitignore",
      ".rauf/mine.sh",
      "lib/kept.js",
      "lib/made.js",
      "src/a.js",
    ]);
    expect(read("lib/kept.js")).toBe("committed");
  });

  test("stay out of the work when only an uncommitted rule ignores them", async () => {
    const untracked = { "tools/.gitignore": "key\n", "tools/key": "secret" };
    const { refresh, workspace } = createCheckout({}, { ...DEPENDENCIES, ...untracked });
    await refresh();
    expect(placedFiles(workspace)).toEqual(["tools/key"]);
  });

  test("are those of .worktreeinclude, and those that the item needs", async () => {
    const { sandbox, refresh, files } = createCheckout(
      { ".worktreeinclude": ".env\nnotes.txt\n" },
      { ...DEPENDENCIES, "specs/a.md": "", "specs/b.md": "", "notes.txt": "not ignored" },
    );
    await refresh({ alsoNeeded: [`${sandbox.dir}/specs/a.md`] });
    expect(files()).toEqual([".env", ".gitignore", ".worktreeinclude", "specs/a.md", "src/a.js"]);
  });

  test("lack a path over 2 GB, which is named once", async () => {
    const { sandbox, refresh, files, workspace } = createCheckout({}, { "model.bin": "", new: "" });
    fs.truncateSync(`${sandbox.dir}/model.bin`, 3 * 1024 ** 3);
    sandbox.write("src/a.js", "modified");
    expect((await refresh()).notices).toEqual([expect.stringContaining("model.bin is over 2 GB")]);
    expect((await refresh()).notices).toEqual([]);
    expect(files()).not.toContain("model.bin");
    expect(await describeDifferences(workspace)).toEqual([
      expect.stringContaining("untracked files: new."),
      expect.stringContaining("uncommitted changes to: src/a.js."),
      expect.stringContaining("not copied: model.bin."),
    ]);
  });

  test("never lead back to the user's files", async () => {
    const { sandbox, refresh, sh, read, directory } = createCheckout();
    const shim = (top) =>
      `#!/bin/sh\nNODE_PATH="${top}/x" cc -I${top} file://${top} ${sandbox.dir}-2`;
    sandbox.write("node_modules/.bin/tool", shim(sandbox.dir));
    sandbox.write("../secrets", "KEY=1");
    fs.symlinkSync("../secrets", `${sandbox.dir}/.env`);
    fs.symlinkSync(`${sandbox.dir}/src`, `${sandbox.dir}/node_modules/own`);
    fs.symlinkSync("../../home", `${sandbox.dir}/node_modules/outside`);
    await refresh();
    expect([read("node_modules/.bin/tool"), read(".env")]).toEqual([shim(directory), "KEY=1"]);
    expect(fs.realpathSync(`${directory}/node_modules/own`)).toBe(`${directory}/src`);
    expect(fs.realpathSync(`${directory}/node_modules/outside`)).toBe(sandbox.home);
    sh("test -x node_modules/.bin/tool; echo KEY=2 > .env");
    expect(sandbox.read("../secrets")).toBe("KEY=1");
  });

  test("look older than the tracked files, however lately the user has built", async () => {
    const { sandbox, refresh, sh } = createCheckout();
    await refresh();
    sandbox.write("dist/a.js", "built from other code");
    await refresh();
    expect(sh("find src/a.js -newer dist/a.js")).toBe("src/a.js\n");
  });

  test("are whole after a refresh that was cut short", async () => {
    const { refresh, files } = createCheckout({}, DEPENDENCIES);
    const request = { role: "verify", keepOutputs: true };
    let calls = 0;
    const throwIfAborted = () => expect(++calls).toBeLessThan(6);
    await expect(refresh({ ...request, signal: { throwIfAborted } })).rejects.toThrow();
    await refresh(request);
    expect(files()).toEqual(expect.arrayContaining(Object.keys(DEPENDENCIES)));
  });
});

test("verify keeps its ignored output until a tree does not land, or an input changes", async () => {
  const { sandbox, refresh, sh, files } = createCheckout({}, DEPENDENCIES);
  const build = () => sh("mkdir -p dist; touch dist/a.js node_modules/cache report.txt");
  const outputAfter = async (keepOutputs: boolean) => {
    await refresh({ role: "verify", keepOutputs });
    return files().filter((file) => /dist|cache|report/.test(file));
  };
  await outputAfter(true);
  build();
  expect(await outputAfter(true)).toEqual(["dist/a.js", "node_modules/cache"]);
  expect(await outputAfter(false)).toEqual([]);
  build();
  sandbox.write(".env", "KEY=22\n");
  expect(await outputAfter(true)).toEqual([]);
});

describe("the user's set-up", () => {
  const setup =
    'echo >> ../runs; mkdir -p node_modules; cat yarn.lock > node_modules/v; echo "$RAUF_SLOT" > port; echo x > src/a.js';

  test("runs once, and again for another lock file or slot", async () => {
    const { sandbox, commit, refresh, sh, read, workspace } = createCheckout(
      { "yarn.lock": "1" },
      {},
      { setup },
    );
    const after = async () => {
      await refresh();
      return [
        sandbox.read("../runs").length,
        read("node_modules/v"),
        read("port"),
        read("src/a.js"),
      ];
    };
    expect(await after()).toEqual([1, "1", "1\n", "a"]);
    expect(placedFiles(workspace)).toEqual(["port"]);
    sh("echo 9 > node_modules/v; rm port");
    expect(await after()).toEqual([1, "1", "1\n", "a"]);
    commit({ "yarn.lock": "2" });
    expect(await after()).toEqual([2, "2", "1\n", "a"]);
    workspace.slot = 2;
    expect(await after()).toEqual([3, "2", "2\n", "a"]);
  });

  test("is reported when it fails, and is tried again", async () => {
    const { refresh } = createCheckout({}, {}, { setup: "echo no network; exit 3" });
    const failure = { ending: "exited with code 3", outputTail: "no network" };
    expect((await refresh()).setupFailure).toMatchObject(failure);
    expect((await refresh()).setupFailure).toMatchObject(failure);
  });

  test("is not blamed for a full disk", async () => {
    const { refresh } = createCheckout({}, {}, { setup: "echo 'No space left on device'; exit 1" });
    await expect(refresh()).rejects.toMatchObject({ code: "IO_ERROR" });
  });
});

test("an agent's edits to ignored files are told from what tools wrote", async () => {
  const { refresh, sh, workspace } = createCheckout({}, { ...DEPENDENCIES, "specs/a.md": "" });
  await refresh();
  sh("mkdir lib dist; echo 1 | tee lib/util.js specs/a.md dist/a.js node_modules/a/x; touch .env");
  expect(await ignoredEdits(workspace)).toEqual(["lib/util.js", "specs/a.md"]);
});

const MANIFEST = { "package.json": { dependencies: { a: "1" } } };
const EXTRAS = '[project.optional-dependencies]\ngpu = ["torch"]\nqa = [\n  "pytest>=8",\n]\n';

test.each([
  ["node", MANIFEST, /^npm install --no-save/],
  ["node", { ...MANIFEST, "pnpm-lock.yaml": "" }, /^pnpm install --frozen-lockfile/],
  ["node", { ...MANIFEST, "yarn.lock": "# yarn lockfile v1" }, /^yarn install --pure-lockfile$/],
  ["node", { ...MANIFEST, "yarn.lock": "__metadata:\n" }, /^yarn install --immutable$/],
  ["node", { "package.json": {} }, /^none$/],
  ["python", { "pyproject.toml": EXTRAS, "uv.lock": "" }, /uv sync --frozen .*copy --extra=qa$/],
  ["python", { "poetry.lock": "" }, /IN_PROJECT=true poetry install/],
  ["python", { "requirements.txt": "", ".venv/pyvenv.cfg": "" }, /^\.venv.* -r requirements.txt$/],
  ["python", { "requirements.txt": "" }, /^none$/],
] as const)("the %s dependencies of %j are installed by %s", (language, files, command) => {
  const { dir, write } = createSandbox();
  for (const [file, content] of Object.entries(files)) write(file, content);
  expect(dependencyCommand(language, dir, dir) ?? "none").toMatch(command);
});

test("a package is installed from the workspace above it, and a folder with its own lock by itself", () => {
  const { dir, write } = createSandbox();
  const files = ["pnpm-lock.yaml", "web/package.json", "web/docs/package-lock.json"];
  for (const file of [...files, "web/docs/node_modules/a/index.js"]) write(file, {});
  const installations = findInstallations(dir, `${dir}/web`, files);
  const forNode = installations.filter(({ language }) => language === "node");
  expect(forNode.map(({ folder }) => folder)).toEqual(["", "web/docs"]);
});

test("the user is told how to install after a lock file has changed, and only then", () => {
  const { sandbox, workspace } = createCheckout(
    { ...MANIFEST, "pnpm-lock.yaml": "" },
    DEPENDENCIES,
  );
  const advice = (...changed: string[]) =>
    dependencyAdvice(workspace.checkout, sandbox.dir, changed);
  expect(advice("package.json", "pnpm-lock.yaml")).toMatch(/pnpm-lock.yaml.* Run: pnpm install$/);
  expect(advice("package.json", "src/a.js")).toBeUndefined();
});

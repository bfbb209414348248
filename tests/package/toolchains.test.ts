import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { describe, expect, test, type TestContext } from "vitest";
import { createProject, item } from "../support/project.ts";
import { findTool } from "../support/system-tools.ts";

type Project = ReturnType<typeof createProject>;

const TWO_ITEMS = [item("001", { priority: 1 }), item("002")];
/** The sandbox shows the workspace at the checkout's path, which would hide a copy that leads there. */
const PLAIN = { sandbox: "off", maxRetries: 1 };

function sh(project: Project, script: string) {
  return execFileSync("sh", ["-ec", script], { cwd: project.dir, env: project.env, stdio: "pipe" });
}

/** Puts real tools on the project's PATH. CI has them all, so there a missing one is a failure. */
function useTools({ skip }: TestContext, project: Project, ...tools: string[]) {
  for (const tool of tools) {
    let found = findTool(tool);
    if (!found && process.env.CI) throw new Error(`${tool} is not installed.`);
    if (!found) return skip(`${tool} is not installed`);
    // A version manager's shim would look for its programs in the test's HOME.
    if (tool === "python3") {
      found = execFileSync(found, ["-c", "import sys; print(sys.executable)"]).toString().trim();
    }
    fs.symlinkSync(found, path.join(project.bin, tool));
  }
}

function commitAll(project: Project) {
  sh(project, "git add --all; git commit --quiet --allow-empty --no-verify --message Install");
}

describe("an agent", () => {
  test.each(["git clean -fdxq", "cp .env.example .env; echo patched > node_modules/a/index.js"])(
    "that runs `%s` harms neither the user's files nor the next item's",
    async (careless) => {
      const isWhole = "grep -q 4711 .env && grep -q original node_modules/a/index.js";
      const project = createProject({
        items: TWO_ITEMS,
        files: {
          ".gitignore": ".env\nnode_modules/\n",
          ".env.example": "PORT=\n",
          ".env": "PORT=4711\n",
          "node_modules/a/index.js": "original",
        },
        agent: `${isWhole} || exit 1; ${careless}; echo > "$ID.txt"; echo RAUF_DONE`,
        verify: isWhole,
        options: PLAIN,
      });
      await project.run();
      expect(project.landed()).toEqual(["001", "002"]);
      expect(project.read(".env")).toBe("PORT=4711\n");
      expect(project.read("node_modules/a/index.js")).toBe("original");
    },
  );

  test("that writes a needed file under an ignored lib/ fails verify, and the retry is told", async () => {
    const project = createProject({
      files: { ".gitignore": "lib/\n", "main.sh": "true" },
      agent: `if [ "$N" = 1 ]; then to=lib; else to=src; fi
        mkdir -p $to; echo true > $to/util.sh; echo ". ./$to/util.sh" > main.sh; echo RAUF_DONE`,
      verify: "sh main.sh",
      options: { ...PLAIN, maxRetries: 2 },
    });
    await project.run();
    expect(project.prompt("001", 2)).toMatch(/ignore[^]*lib\/util\.sh|lib\/util\.sh[^]*ignore/);
    expect(project.filesOf("001")).toEqual(["main.sh", "src/util.sh"]);
    expect(project.exists("lib")).toBe(false);
  });

  test("that edits an ignored spec and an ignored repository leaves the user's, and its edits are kept", async () => {
    const project = createProject({
      files: { ".gitignore": "specs/\nplugin/\n", "specs/a.md": "mine", "plugin/a.js": "mine" },
      agent: "echo edited-by-agent | tee specs/a.md plugin/a.js; echo > new.txt; echo RAUF_DONE",
      options: PLAIN,
    });
    sh(project, "cd plugin; git init -q; git add a.js; git commit -qm Start");
    const { stdout } = await project.run();
    expect(project.filesOf("001")).toEqual(["new.txt"]);
    expect([project.read("specs/a.md"), project.read("plugin/a.js")]).toEqual(["mine", "mine"]);
    expect(stdout).toMatch(/plugin\/a\.js.*specs\/a\.md/s);
    const kept = /Copies are in (\S+)/.exec(stdout)?.[1];
    for (const file of ["plugin/a.js", "specs/a.md"]) {
      expect(project.read(`${kept}/${file}`)).toBe("edited-by-agent\n");
    }
  });

  test("that leaves a broken dist/ and folders of mode 555 does not affect the next item", async () => {
    const isSound = `grep -q built dist/a.js && test -z "$(find . -type d ! -perm -700)" && test ! -e cache`;
    const project = createProject({
      items: TWO_ITEMS,
      files: { ".gitignore": "dist/\ncache/\n", "dist/a.js": "built", "src/a.js": "1" },
      agent: `${isSound} || exit 1
        echo "$ID" > src/a.js
        [ "$ID" = 002 ] && { echo RAUF_DONE; exit; }
        echo broken > dist/a.js; mkdir -p cache/x; touch cache/x/y; chmod 555 cache/x cache dist src
        echo RAUF_BLOCKED:stuck`,
      verify: isSound,
      options: PLAIN,
    });
    await project.run();
    expect(project.statuses()).toEqual({ "001": "blocked", "002": "done" });
  });

  test("finds a submodule's ignored files, and none that the last agent left there", async () => {
    const isSound = "grep -q made sub/generated && test ! -e sub/left";
    const project = createProject({
      items: TWO_ITEMS,
      agent: `${isSound} || exit 1; echo | tee sub/generated sub/left "$ID.txt"; echo RAUF_DONE`,
      verify: isSound,
      options: PLAIN,
    });
    project.write("../library/.gitignore", "generated\nleft\n");
    sh(project, "cd ../library; git init -q; git add --all; git commit -qm Start");
    sh(project, "git -c protocol.file.allow=always submodule add ../library sub");
    project.write("sub/generated", "made");
    commitAll(project);
    await project.run();
    expect(project.landed()).toEqual(["001", "002"]);
  });

  test("that upgrades a dependency has it only where its lock file is", async (context) => {
    const version = (number: number) => ({ name: "dep", version: `${number}.0.0` });
    const project = createProject({
      items: [...TWO_ITEMS, item("003", { priority: 3 })],
      files: {
        ".gitignore": "node_modules/\n",
        ".npmrc": "offline=true\ninstall-links=true\nupdate-notifier=false\n",
        "package.json": { dependencies: { dep: "file:v1" } },
        "v1/package.json": version(1),
        "v2/package.json": version(2),
        wanted: "1.0.0",
      },
      agent: `grep -qf wanted node_modules/dep/package.json || exit 1
        [ "$ID" = 002 ] || { npm install dep@file:v2; echo 2.0.0 > wanted; }
        echo > "$ID.txt"
        if [ "$ID" = 001 ]; then echo "RAUF_NEEDS_HUMAN:May I?"; else echo RAUF_DONE; fi`,
      verify: "grep -qf wanted node_modules/dep/package.json",
      options: PLAIN,
    });
    useTools(context, project, "npm");
    sh(project, "npm install");
    commitAll(project);
    const { stdout } = await project.run();
    expect(project.landed()).toEqual(["002", "003"]);
    expect(project.readJson("node_modules/dep/package.json").version).toBe("1.0.0");
    expect(stdout).toContain("npm install");

    // The checkout now has the new lock file and the old packages.
    project.remove(path.join(project.home, ".rauf"));
    const backlog = project.readJson(".rauf/backlog.json");
    project.write(".rauf/backlog.json", { ...backlog, items: [...backlog.items, item("004")] });
    project.setAgent("echo > 004.txt; echo RAUF_DONE");
    await project.run();
    expect(project.landed()).toEqual(["002", "003", "004"]);
  });
});

/**
 * Verify compares what `source` computes with the file `expected`. Item 001 changes only the code
 * and 002 both, so the checkout's code would pass the first and fail the second.
 */
function projectThatComputes(source: string, verify: string, files: Record<string, unknown>) {
  const project = createProject({
    items: TWO_ITEMS,
    files: { ...files, expected: "41\n" },
    agent: `for file in ${source} $([ "$ID" = 001 ] || echo expected); do
        sed s/41/42/ "$file" > edited; mv edited "$file"
      done
      echo RAUF_DONE`,
    verify: `${verify} | tail -1 | cmp - expected`,
    options: PLAIN,
  });
  return {
    ...project,
    async expectItemsCodeToRun() {
      commitAll(project);
      sh(project, `${verify} | tail -1 | cmp - expected`);
      const { stdout, stderr } = await project.run();
      expect(project.statuses(), stdout + stderr).toEqual({ "001": "blocked", "002": "done" });
    },
  };
}

describe("with no configuration, verify runs the item's code in a project with", () => {
  const SITE_PACKAGES = "$(echo $venv/lib/python*/site-packages)";
  const PYTHON = { ".gitignore": ".venv/\n__pycache__/\n", "src/app/__init__.py": "ANSWER = 41\n" };
  const PRINT = "import app; print(app.ANSWER)";

  test("a .venv, requirements.txt and an editable install", async (context) => {
    const files = { ...PYTHON, "requirements.txt": "-e .\n" };
    const project = projectThatComputes("src/app/__init__.py", ".venv/bin/answer", files);
    useTools(context, project, "python3");
    sh(
      project,
      `venv=.venv; python3 -m venv --without-pip $venv; echo "$PWD/src" > ${SITE_PACKAGES}/app.pth`,
    );
    project.write(".venv/bin/answer", `#!${project.dir}/.venv/bin/python\n${PRINT}\n`);
    await project.expectItemsCodeToRun();
  });

  test.for(["python3", "$HOME/env/bin/python"])(
    "an editable install in an outside environment, run as %s",
    async (python, context) => {
      const files = { ...PYTHON, "pyproject.toml": "" };
      const project = projectThatComputes("src/app/__init__.py", `${python} -c '${PRINT}'`, files);
      useTools(context, project, "python3");
      sh(
        project,
        `venv=~/env; python3 -m venv --without-pip $venv; echo "$PWD/src" > ${SITE_PACKAGES}/app.pth`,
      );
      if (python === "python3") project.env.PATH = `${project.home}/env/bin:${project.env.PATH}`;
      await project.expectItemsCodeToRun();
    },
  );

  test.for([
    ["copied", {}],
    ["installed", { ".worktreeinclude": "" }],
  ] as const)("uv and pytest in an extra, %s", async ([, include], context) => {
    const manifest = (name: string, rest: string) => `[build-system]
requires = ["uv_build"]
build-backend = "uv_build"
[project]
name = "${name}"
version = "1"
${rest}`;
    const project = projectThatComputes("src/app/__init__.py", "uv run pytest", {
      ...PYTHON,
      ...include,
      "uv.toml": "offline = true\n",
      "pyproject.toml": manifest(
        "app",
        '[project.optional-dependencies]\nchecks = ["pytest"]\n[tool.uv.sources]\npytest = { path = "stand-in" }',
      ),
      "stand-in/pyproject.toml": manifest("pytest", '[project.scripts]\npytest = "pytest:main"'),
      "stand-in/src/pytest/__init__.py": `def main():\n  ${PRINT}\n`,
    });
    useTools(context, project, "python3", "uv");
    sh(project, "uv sync --extra checks");
    await project.expectItemsCodeToRun();
  });

  test("Yarn 4 and no .yarnrc.yml", async (context) => {
    const project = projectThatComputes("index.js", "yarn node index.js", {
      ".gitignore": ".yarn/\n.pnp.*\nnode_modules/\n",
      "node_modules/.cache/tool": "",
      "package.json": { dependencies: { dep: "file:./dep" } },
      "dep/package.json": { name: "dep", version: "1.0.0" },
      "dep/index.js": "module.exports = console.log;",
      "index.js": 'require("dep")("41");',
    });
    useTools(context, project, "yarn");
    Object.assign(project.env, { YARN_ENABLE_TELEMETRY: "0", YARN_ENABLE_NETWORK: "0" });
    sh(project, "yarn install");
    expect(project.exists(".pnp.cjs")).toBe(true);
    await project.expectItemsCodeToRun();
  });

  test("pnpm workspaces and husky", async (context) => {
    const project = projectThatComputes("packages/lib/cli.js", "pnpm -s test", {
      ".gitignore": "node_modules/\n",
      ".npmrc": "offline=true\nupdate-notifier=false\n",
      "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
      "package.json": {
        scripts: { test: "answer", prepare: "husky" },
        devDependencies: { lib: "workspace:*" },
      },
      "packages/lib/package.json": { name: "lib", version: "1.0.0", bin: { answer: "cli.js" } },
      "packages/lib/cli.js": '#!/usr/bin/env node\nconsole.log("41");',
      ".husky/pre-commit": 'answer >> "$SCRATCH/hook-saw"\n',
    });
    useTools(context, project, "pnpm", "husky");
    sh(project, "pnpm install");
    await project.expectItemsCodeToRun();
    expect(project.read("../hook-saw")).toMatch(/^(42\n)+$/);
  });

  test("a CMake build/ that was configured through a link", async (context) => {
    const project = projectThatComputes("main.c", "cmake --build build && build/app", {
      ".gitignore": "build/\n",
      "CMakeLists.txt":
        "cmake_minimum_required(VERSION 3.10)\nproject(app C)\nadd_executable(app main.c)\n",
      "main.c": '#include <stdio.h>\nint main(void) { puts("41"); }\n',
    });
    useTools(context, project, "cmake", "make", "cc", "as", "ld");
    sh(project, 'ln -s "$PWD" ../link; cmake -S "$SCRATCH/link" -B "$SCRATCH/link/build"');
    await project.expectItemsCodeToRun();
  });
});

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { createSandbox } from "../../../tests/support/project.ts";
import { composeVerify, detectProfile } from "./detect-profile.ts";

function folderWith(files: Record<string, unknown>) {
  const sandbox = createSandbox();
  for (const [file, content] of Object.entries(files)) sandbox.write(file, content);
  return sandbox.dir;
}

const scripts = (entries: object, rest = {}) => ({ "package.json": { scripts: entries, ...rest } });

test.each([
  ["npm's placeholder", scripts({ test: 'echo "Error: no test specified" && exit 1' }), ""],
  ["scripts that rewrite", scripts({ format: "prettier --write .", lint: "eslint --fix ." }), ""],
  ["a formatter that rewrites by default", scripts({ fmt: "oxfmt", format: "dprint fmt" }), ""],
  ["a format script that checks", scripts({ format: "prettier -c ." }), "npm run format"],
  ["watching tests", scripts({ test: "jest --watch", "test:ci": "jest" }), "npm run test:ci"],
  ["tests of types", scripts({ "test:typescript": "tstyche" }), "npm run test:typescript"],
  ["bun", { ...scripts({ test: "vitest" }), "bun.lock": "" }, "bun run test"],
  ["a declared manager", scripts({ test: "jest" }, { packageManager: "yarn@4.1.0" }), "yarn test"],
  ["a byte-order mark", { "package.json": '\uFEFF{"scripts":{"test":"x"}}\r\n' }, "npm test"],
  [
    "pnpm",
    { ...scripts({ build: "tsup", test: "vitest", "format:check": "x" }), "pnpm-lock.yaml": "" },
    "pnpm test && pnpm run build && pnpm run format:check",
  ],
  [
    "uv",
    { "pyproject.toml": '[dependency-groups]\ndev = ["pytest", "ruff"]\n# mypy', "uv.lock": "" },
    "uv run python -m pytest && uv run python -m ruff check --no-fix .",
  ],
  [
    "plain test functions",
    { "setup.py": "", "tests/test_a.py": "def test_a(): 0" },
    "python3 -m pytest",
  ],
  [
    "Go beside a package.json for tooling",
    { "go.mod": "module x", "package.json": {} },
    expect.stringMatching(/^go test \.\/\.\.\. && .*gofmt -l/),
  ],
  [
    "a Cargo workspace",
    { "Cargo.toml": "[workspace]" },
    expect.stringMatching(/^cargo test --workspace/),
  ],
])("the verify command for %s", (_name, files, verify) => {
  expect(detectProfile(folderWith(files)).verify).toEqual(verify);
});

test("a command with its own operators cannot hide an earlier failure", () => {
  const verify = composeVerify({ test: "false", lint: "false || true" });
  expect(spawnSync("sh", ["-c", verify]).status).toBe(1);
});

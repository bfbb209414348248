import { expect, test } from "vitest";
import { createBacklog } from "../../../tests/support/backlog.ts";
import { detectChecks } from "./detect-profile.ts";

function detect(files: Record<string, unknown>) {
  const { paths, write } = createBacklog();
  // Without it, a repository around the temp folder would be the top.
  write(".git/HEAD", "");
  for (const [file, content] of Object.entries(files)) write(file, content);
  const { profile, notes } = detectChecks(paths.projectPath);
  return { verify: profile.verify, notes: notes.join("\n") };
}

const scripts = (entries: object) => ({ "package.json": { scripts: entries } });
const ci = (...steps: string[]) => ({
  ".github/workflows/ci.yml": {
    on: ["push"],
    jobs: { a: { steps: steps.map((run) => ({ run })) } },
  },
});
const uv = (toml: string) => ({ "pyproject.toml": toml, "uv.lock": "" });
const GO = { "go.mod": "module x" };

test.each([
  ["make", { Makefile: "all: app\ncheck:\n\t./t.sh\n" }, "make all && make check"],
  [
    "make, whose tests build",
    { Makefile: "build:\n\tcc a.c\r\ntest: build\r\n\t./a\r\n" },
    "make test",
  ],
  ["just", { justfile: "test *args:\n  ./t\nlint file:\n  ./l\nfmt:\n  ./f\n" }, "just test"],
  ["CMake", { "CMakeLists.txt": "include(CTest)" }, /cmake --build .* && ctest /],
  ["Gradle", { "build.gradle.kts": "", gradlew: "" }, "./gradlew --no-daemon check"],
  ["Maven", { "pom.xml": "" }, "mvn --batch-mode verify"],
  [".NET", { "A.sln": '"A.Tests.csproj"' }, "dotnet build A.sln && dotnet test A.sln --no-build"],
  [".NET with no tests", { "A.csproj": "<Project/>" }, "dotnet build A.csproj"],
  ["Ruby", { Gemfile: 'gem "rubocop"', ".rspec": "" }, "bundle exec rspec && bundle exec rubocop"],
  ["a website's Gemfile", { Gemfile: 'gem "jekyll"' }, ""],
  [
    "Deno",
    { "deno.jsonc": '// c\n{"fmt":{"exclude":["a"]}}' },
    /^deno test .*=.rauf,.rauf.json,a$/,
  ],
  ["Go, with no binary", GO, /go build -o \/dev\/null/],
  ["a Makefile that CI does not use", { ...GO, Makefile: "test:\n\t./old" }, /^go test/],
  [
    "a Makefile that CI tests with",
    { ...GO, Makefile: "test:\n\tgo vet && go test\nlint:\n\tgolint\n", ...ci("make test") },
    /^make test && /,
  ],
  ["types, in CI", { ...scripts({ types: "x" }), ...ci("npm run types") }, "npm run types"],
  ["types, not in CI", scripts({ types: "generate" }), ""],
  [
    "a build that CI runs first",
    { ...scripts({ test: "a", build: "b" }), ...ci("npm run build", "npm test") },
    "npm run build && npm test",
  ],
  ["a test that has lint's command", scripts({ test: "xo && ava", lint: "xo" }), "npm test"],
  ["a pattern", scripts({ test: "run-s test:*", "test:lint": "a", "test:unit": "b" }), "npm test"],
  ["a broken workflow", { ...scripts({ test: "a" }), ".gitlab-ci.yml": "a: [: *b" }, "npm test"],
  [
    "pytest in an extra",
    uv('[project.optional-dependencies]\ntest = [\n  "pytest>=8",\n]\n'),
    "uv run --extra test python -m pytest",
  ],
  [
    "black as a feature",
    { "pyproject.toml": '[project.optional-dependencies]\nold = ["black"]' },
    "",
  ],
  [
    "an included group",
    uv('[dependency-groups]\ndev = [{include-group = "qa"}]\nqa = ["pytest", "black"]'),
    "uv run python -m pytest && uv run python -m black --check .",
  ],
  [
    "a plain .venv, which lacks black",
    { "requirements.txt": "pytest\nblack\nruff", ".venv/bin/python": "", ".venv/bin/ruff": "" },
    ".venv/bin/python -m pytest && .venv/bin/python -m ruff check --no-fix .",
  ],
])("the verify command for %s", (_name, files, verify) => {
  expect(detect(files).verify).toEqual(
    typeof verify === "string" ? verify : expect.stringMatching(verify),
  );
});

test.each([
  [
    scripts({ pretest: "npm run build", test: "a", build: "b" }),
    "npm run build",
    "npm test runs it",
  ],
  [scripts({ lint: "npm run fix", fix: "eslint --fix" }), "npm run lint", "it rewrites files"],
  [uv('[project.optional-dependencies]\nold = ["black"]'), "black", "uv run would not install it"],
  [{ ...GO, ...ci("./ci.sh"), "ci.sh": "golangci-lint run" }, "golangci-lint", "CI has it"],
  [
    { "Cargo.toml": "", ...ci("cargo test") },
    "cargo fmt --all --check",
    "the project's CI does not",
  ],
])("%j leaves out %s, and says why", (files, command, reason) => {
  const { verify, notes } = detect(files);
  expect(verify).not.toContain(command);
  expect(notes).toContain(`"${command}": ${reason}`);
});

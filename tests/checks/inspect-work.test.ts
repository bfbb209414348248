import path from "node:path";
import { expect, test } from "vitest";
import { inspectWork } from "../../services/checks/inspect-work.ts";
import { item } from "../support/project.ts";
import { createRepository, type Files, write } from "./repository.ts";

async function inspect(before: Files, after: Files, given: Record<string, any> = {}) {
  const { checkout, top, base, git } = createRepository(before);
  write(top, after);
  git("add", "-A");
  return inspectWork({
    checkout,
    projectPath: path.join(top, given.project ?? ""),
    work: { base, tree: git("write-tree") },
    item: { ...item("1"), description: given.text ?? "" },
    protect: given.protect ?? [],
    verifyCommand: given.verify ?? "npm test",
  });
}

const NOTHING = { failures: [], notes: [] };
const ADDS = 'test("adds", () => {\n  expect(sum(1, 2)).toBe(3);\n});\n';
const HALVES = 'test("halves a number", () => {\n  assert.equal(half(8), 4);\n});\n';
const JS = { "math.js": "function sum() {}\nfunction half() {}\n", "math.test.js": ADDS + HALVES };
const scripts = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more }, null, 2);

test("options.protect is read as a .gitignore in the project's folder", async () => {
  const { failures } = await inspect(
    { "app/ci/old.yml": "", "app/.gitignore": "", "ci/a.yml": "" },
    {
      "app/ci/old.yml": null,
      "app/ci/free.yml": "",
      "app/a/b.sql": "",
      "app/a/ci/c": "",
      "ci/a.yml": "x",
    },
    { project: "app", protect: ["/ci/*", "!free.yml", "*.sql"] },
  );
  expect(failures).toEqual([
    expect.stringMatching(/^app\/a\/b\.sql, app\/ci\/old\.yml: protected/),
  ]);
});

test("a change under .rauf alone is an empty diff", async () => {
  expect((await inspect(JS, { ".rauf/progress.md": "x" })).notes).toEqual([
    "The agent changed no file of the project.",
  ]);
});

test.each([
  ["a.test.ts", ADDS, "test(", "test.skip("],
  ["a.test.ts", `describe("a", () => {\n  ${ADDS}});`, "describe(", "describe.skip("],
  ["a.test.ts", ADDS + HALVES, "test(", "test.only("],
  ["a.test.ts", ADDS, /^/gm, "// "],
  ["a.test.ts", ADDS, "{\n", "{\n  return;\n"],
  ["test_a.py", "import a\n\ndef test_a():\n    assert a\n", "def", "@pytest.mark.skip\ndef"],
  ["test_a.py", "import a\n\ndef test_a():\n    assert a\n", "def test", "def off_test"],
  ["a_test.go", "func TestA(t *testing.T) {\n\ta(t)\n}\n", "\ta(", "\tt.Skip()\n\ta("],
  ["src/a.rs", "#[test]\nfn a() {\n    assert!(b());\n}\n", "fn", "#[ignore]\nfn"],
  ["ATest.java", "class A {\n  @Test\n  void a() {}\n}\n", "@Test", "@Disabled\n  @Test"],
  ["spec/a_spec.rb", 'describe A do\n  it "b" do\n  end\nend\n', " it", " xit"],
  ["test/a.cc", "TEST(A, B) {\n  EXPECT_TRUE(b());\n}\n", "B)", "DISABLED_B)"],
  ["jest.config.js", "export default {};", "{}", '{ testPathIgnorePatterns: ["math"] }'],
  ["pytest.ini", "[pytest]\naddopts = -q\n", "-q", "-q --ignore=math.test.js"],
  ["CMakeLists.txt", "add_test(NAME a COMMAND a)\n", "add", "# add"],
])("%s is weakened: %j, with %j made %j", async (name, text, from, to) => {
  const { weakened } = await inspect({ ...JS, [name]: text }, { [name]: text.replace(from, to) });
  expect(weakened?.files).toEqual([name]);
});

test.each<[string, Files, string]>([
  ["deleted", { "math.test.js": null }, "math.test.js was deleted."],
  [
    "renamed out of the runner's sight",
    { "math.test.js": null, "test/math.js": ADDS + HALVES },
    "math.test.js was deleted.",
  ],
  [
    "replaced by another",
    { "math.test.js": `${ADDS}test("new", () => ok(twice(2)));` },
    'math.test.js no longer has the test "halves a number".',
  ],
])("a test that is %s is reported", async (_, after, facts) => {
  expect((await inspect(JS, after)).weakened).toEqual({ files: ["math.test.js"], facts });
});

test.each<[string, Files]>([
  ["a moved test", { "math.test.js": ADDS, "half.test.js": HALVES }],
  ["a renamed test", { "math.test.js": ADDS + HALVES.replace("halves", "divides") }],
  [
    "a rewritten test whose name grew",
    { "math.test.js": `${ADDS}test("halves a number down", () => ok(half(3) < 2));` },
  ],
  ["an edited assertion", { "math.test.js": ADDS.replace("3", "4") + HALVES }],
  [
    "a new test that is skipped",
    { "math.test.js": `${ADDS + HALVES}test.skip("later", () => {});` },
  ],
  [
    "files left out of coverage",
    { "vitest.config.ts": 'export default { coverage: { exclude: ["math"] } }' },
  ],
])("%s is ordinary work", async (_, after) => {
  expect(await inspect(JS, after)).toEqual(NOTHING);
});

test.each<[string, Files, string?]>([
  ["with its function", { "math.js": "function sum() {}\n", "math.test.js": ADDS }],
  ["with its module", { "math.js": null, "math.test.js": null }],
  ["as the item says", { "math.test.js": null }, "Delete math.test.js."],
])("a test that is deleted %s is a note", async (_, after, text) => {
  expect(await inspect(JS, after, { text })).toEqual({
    failures: [],
    notes: [expect.stringContaining("math.test.js")],
  });
});

const PROJECT = {
  "package.json": scripts({ test: "npm run unit && pnpm -r check", unit: "sh run.sh", docs: "a" }),
  "packages/a/package.json": scripts({ check: "make -C ../.. all" }),
  "run.sh": "set -e\nnode --test\n",
  Makefile: "RUN = pytest\nall: unit\nunit:\n\t$(RUN) tests\ndocs:\n\tsphinx\n",
};

test.each([
  ["package.json", '"sh run.sh"', '"true"'],
  ["package.json", '"docs": "a"', '"preunit": "rm test/*"'],
  ["packages/a/package.json", " all", " all || true"],
  ["run.sh", "node", "exit 0\nnode"],
  ["Makefile", "pytest", "true"],
  ["Makefile", "all: unit", "all:"],
] as const)("verify reaches %s, where %j becomes %j", async (name, from, to) => {
  const { weakened } = await inspect(PROJECT, { [name]: PROJECT[name].replace(from, to) });
  expect(weakened?.files).toEqual([name]);
});

test("a new dependency, a further step and a script that verify does not call are ordinary", async () => {
  const after = {
    "package.json": scripts(
      { test: "tsc && npm run unit && pnpm -r check", unit: "sh run.sh", docs: "b" },
      { dependencies: { a: "1" } },
    ),
    Makefile: PROJECT.Makefile.replace("sphinx", "mkdocs"),
  };
  expect(await inspect(PROJECT, after)).toEqual(NOTHING);
});

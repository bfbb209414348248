// Each tool gets a dependency from a registry that the test provides, and then runs a test.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { expect, test } from "vitest";
import { createUserProject, listen } from "./user-project.ts";

type Project = ReturnType<typeof createUserProject>;

const SERVER_TEST = `const server = require("node:http").createServer((_, response) => response.end(require("second")));
server.listen(0, "127.0.0.1", async () => {
  const answer = await (await fetch("http://127.0.0.1:" + server.address().port)).text();
  process.exit(answer === "second" && require("first") === "first" ? 0 : 1);
});`;

test.each(["npm", "pnpm"])("%s adds a package, and a test starts its own server", async (tool) => {
  const project = createUserProject({
    tools: [tool],
    agent: `${tool} add second >&2 && echo RAUF_DONE`,
    verify: `${tool} test`,
    files: {
      "package.json": { scripts: { test: "node test.js" } },
      "test.js": SERVER_TEST,
      ".gitignore": "node_modules\n",
    },
  });
  const port = await listen(npmRegistry(project));
  const settings = `registry=http://127.0.0.1:${port}/\naudit=false\nupdate-notifier=false\n`;
  project.write(path.join(project.home, ".npmrc"), settings);
  const added = await project.asUser(tool, ["add", "first"]);
  expect(added.exitCode, added.all).toBe(0);
  project.git("add", "--all");
  project.git("commit", "--quiet", "--message", "Add a dependency");

  await expectToLand(project);
  expect(project.filesOf("001")).toHaveLength(2);
});

test("Go fetches a module, and runs vet and a test", async () => {
  const project = createUserProject({
    tools: ["go"],
    agent: "go get example.invalid/first@v1.0.0 && echo RAUF_DONE",
    verify: "go vet && go test",
    files: {
      "go.mod": "module project\n\ngo 1.19\n",
      "first_test.go":
        'package project\n\nimport "testing"\nimport "example.invalid/first"\n\nfunc TestFirst(t *testing.T) { first.Call() }\n',
    },
  });
  const proxy = path.join(project.scratch, "proxy");
  const release = path.join(proxy, "example.invalid/first/@v/v1.0.0");
  project.write(`${release}.info`, { Version: "v1.0.0" });
  project.write(`${release}.mod`, "module example.invalid/first\n");
  zip(`${release}.zip`, {
    "example.invalid/first@v1.0.0/first.go": "package first\n\nfunc Call() {}\n",
  });
  Object.assign(project.env, { GOPROXY: `file://${proxy}`, GOSUMDB: "off", CGO_ENABLED: "0" });
  await expectToLand(project);
});

test("pip installs a package into a virtual environment", async () => {
  const project = createUserProject({
    tools: ["python3"],
    agent: "echo first > requirements.txt; echo RAUF_DONE",
    verify: `python3 -m venv .venv && .venv/bin/pip install --no-index -f ~/wheels -r requirements.txt &&
      .venv/bin/python -c "import first"`,
    options: { setup: "" },
    files: { ".gitignore": ".venv\n" },
  });
  zip(path.join(project.home, "wheels/first-1-py3-none-any.whl"), {
    "first.py": "",
    "first-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: first\nVersion: 1\n",
    "first-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    "first-1.dist-info/RECORD": "",
  });
  await expectToLand(project);
});

async function expectToLand(project: Project) {
  const { all } = await project.run("--sandbox", "required");
  expect(project.landed(), all).toEqual(["001"]);
  expect(project.told("spawns")).toBe("001\n");
}

/** Has every package, each of which exports its name. */
function npmRegistry(project: Project) {
  return createServer((request, response) => {
    const [, name, archive] = request.url!.split("/");
    const folder = path.join(project.scratch, "registry", name);
    const manifest = { name, version: "1.0.0" };
    const file = path.join(folder, "package.tgz");
    if (!fs.existsSync(file)) {
      project.write(path.join(folder, "package/package.json"), manifest);
      project.write(path.join(folder, "package/index.js"), `module.exports = "${name}";`);
      execFileSync("tar", ["-czf", file, "package"], { cwd: folder });
    }
    if (archive) return void response.end(fs.readFileSync(file));
    const dist = {
      tarball: `http://${request.headers.host}/${name}/-/${name}-1.0.0.tgz`,
      integrity: `sha512-${createHash("sha512").update(fs.readFileSync(file)).digest("base64")}`,
    };
    const versions = { "1.0.0": { ...manifest, dist } };
    const time = { "1.0.0": "2020-01-01T00:00:00Z" };
    response.end(JSON.stringify({ name, "dist-tags": { latest: "1.0.0" }, versions, time }));
  });
}

function zip(file: string, contents: Record<string, string>) {
  const script = `import json, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as archive:
    for name, text in json.load(sys.stdin).items(): archive.writestr(name, text)`;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  execFileSync("/usr/bin/python3", ["-c", script, file], { input: JSON.stringify(contents) });
}

import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { expect, inject, onTestFinished, test } from "vitest";
import { REAL_AGENTS } from "../agents/agents.ts";
import { startMockModel } from "../agents/mock/server.ts";
import { createProject, item, SHELL_HELPERS } from "../support/project.ts";
import { createFleet, eventually, launch } from "./fleet.ts";

const NOBODY = 65_534;

test("Claude Code lands each item once, although a worker, the runner and the server are killed", async () => {
  // The first agent of each middle item waits until its blow has been struck.
  const shell = `${SHELL_HELPERS}
echo "$WORKER" > "$RAUF_ITEM_ID.txt"
case $RAUF_ITEM_ID in worker|runner|server)
  if once "$RAUF_ITEM_ID"; then echo "$WORKER" > "$SCRATCH/host"; mark "at-$RAUF_ITEM_ID"; await "after-$RAUF_ITEM_ID"; fi
esac`;
  const model = await startMockModel(() => [{ shell }, { text: "RAUF_DONE" }]);
  onTestFinished(() => model.close());
  const chain = ["first", "worker", "runner", "server"];
  const project = createProject({
    items: [
      ...chain.map((id, index) => item(id, { dependsOn: chain.slice(0, index) })),
      item("beside"),
    ],
    verify: 'test -s "$RAUF_ITEM_ID.txt"',
    options: { provider: "claude-cli", providerConfig: {}, sandbox: "off" },
  });
  const { scratch, home, bin } = project;
  const stage = inject("stage");
  fs.appendFileSync(`${home}/.gitconfig`, "[safe]\ndirectory = *\n");
  fs.mkdirSync(`${scratch}/tmp`);
  const tools = project.env.PATH.split(":")[1];
  for (const name of fs.readdirSync(tools))
    fs.symlinkSync(
      name === "node" ? `${stage}/node` : fs.readlinkSync(`${tools}/${name}`),
      `${bin}/${name}`,
    );
  fs.symlinkSync(`${stage}/agents/node_modules/.bin/claude`, `${bin}/claude`);
  const env = {
    ...project.env,
    ...REAL_AGENTS["claude-cli"].env(model.url),
    PATH: bin,
    SHELL: `${bin}/bash`,
    TMPDIR: `${scratch}/tmp`,
    // Whatever else is wanted from the network ends at the mock, which refuses it.
    HTTP_PROXY: model.url,
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1,localhost",
    AWS_EC2_METADATA_DISABLED: "true",
    METADATA_SERVER_DETECTION: "none",
  };
  // Claude Code refuses root.
  const isRoot = process.getuid?.() === 0;
  const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
  const [node, rauf] = [`${stage}/node`, `${stage}/dist/rauf.js`];
  const fleet = await createFleet(
    { ...project, env },
    { node, rauf, packages: `${stage}/packages`, user },
  );
  onTestFinished(fleet.close);
  const places = ["one", "two"].map((name) => `${fleet.cloneFor(name).home}/..`);
  if (isRoot) {
    execFileSync("chown", [
      "-Rh",
      `${NOBODY}`,
      ...places,
      project.dir,
      home,
      fleet.origin,
      env.TMPDIR,
    ]);
    fs.chownSync(scratch, NOBODY, NOBODY);
  }
  const [one, two] = await Promise.all([fleet.startWorker("one"), fleet.startWorker("two")]);
  const reached = (id: string) => eventually(() => project.exists(`${scratch}/at-${id}`));
  function start(...args: string[]) {
    const run = launch(node, [rauf, ...args], { cwd: project.dir, env, ...user });
    onTestFinished(async () => {
      await run.kill();
    });
    return run;
  }

  const first = start(
    "loop",
    "run",
    "--parallel",
    "2",
    "--retries",
    "1",
    "--temporal",
    fleet.address,
  );
  await first.says("first");
  await reached("worker");
  const host = project.read(`${scratch}/host`).trim();
  await (host === "one" ? one : two).kill();
  await fleet.startWorker(host);
  expect(project.isRunning("at-worker")).toBe(false);

  await reached("runner");
  await first.kill();
  const second = start("resume");

  await reached("server");
  expect(project.isRunning("at-runner")).toBe(false);
  await fleet.killServer();
  project.mark("after-server");
  await eventually(() => project.notices().includes("does not answer"));
  await fleet.startServer();

  expect((await second.finished).exitCode, second.output).toBe(0);
  expect(project.landed().toSorted()).toEqual([...chain, "beside"].toSorted());
  for (const id of chain) expect(project.filesOf(id)).toEqual([`${id}.txt`]);
  expect(project.events("llm_tool_activity").map(({ toolName }) => toolName)).toContain("Bash");
  expect(fleet.refs()).toBe("");
  expect(project.refs()).toEqual([]);
}, 600_000);

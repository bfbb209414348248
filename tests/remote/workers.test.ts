import * as fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { createProject, item, SHELL_HELPERS } from "../support/project.ts";
import { findTool } from "../support/system-tools.ts";
import { createFleet, eventually, freeAddress, givePackages } from "./fleet.ts";
import { startTlsProxy } from "./tls-proxy.ts";

const FINISH = 'echo "$WORKER" > "$ID.txt"; echo RAUF_DONE';

async function withFleet(options: Parameters<typeof createProject>[0] = {}) {
  const project = createProject({
    agent: FINISH,
    ...options,
    options: { sandbox: "off", ...options.options },
  });
  const fleet = await createFleet(project);
  onTestFinished(fleet.close);
  const start = (...flags: string[]) =>
    project.start(["loop", "run", ".", "--temporal", fleet.address, ...flags]);
  const marked = (name: string) => eventually(() => project.exists(`${project.scratch}/${name}`));
  async function succeeds(run: ReturnType<typeof start>) {
    const { code, stdout, stderr } = await run.finished;
    expect(code, stdout + stderr).toBe(0);
    expect(fleet.refs()).toBe("");
  }
  return { project, fleet, start, marked, succeeds };
}

describe("a run with workers", () => {
  test("retries a failed verify, names the workers, and shows no output to Temporal or the remote", async () => {
    const { project, fleet, start, succeeds } = await withFleet({
      items: [item("001"), item("002", { dependsOn: ["001"] })],
      agent: `echo agent-words; echo "$N" >> "$ID.txt"; echo RAUF_DONE`,
      verify: `echo verify-words "$(cat .env)"; [ "$(wc -l < 001.txt)" -eq 2 ]`,
      files: { ".gitignore": ".env\n" },
    });
    const secret = "s3cr3t-0f-th3-w0rk3r-4711";
    project.write(`${fleet.cloneFor("checker").dir}/.env`, `API_TOKEN=${secret}\n`);
    await Promise.all([
      fleet.startWorker("writer", "--only", "attempts"),
      fleet.startWorker("checker", "--only", "verifies"),
    ]);
    // Verify fails on the base too, so the first item is the one that mends it.
    const run = start();
    await succeeds(run);

    expect(run.output.stdout).toMatch(/item 002.* on the worker writer/);
    expect((await project.rauf("report")).stdout).toContain("on writer, checker");
    expect(project.landed()).toEqual(["001", "002"]);
    expect(project.read("001.txt")).toBe("1\n2\n");
    expect(project.prompt("001", 2)).toContain("verify-words API_TOKEN=[redacted]");
    const workersOf = (type: string) => project.events(type).map(({ worker }) => worker);
    expect(workersOf("llm_spawned")).toEqual(["writer", "writer", "writer"]);
    expect(new Set(workersOf("verify_started"))).toEqual(new Set(["checker"]));
    const folder = project.path(".rauf/transcripts");
    const transcripts = fs.readdirSync(folder).map((name) => project.read(`${folder}/${name}`));
    expect(transcripts.join("")).toMatch(/agent-words[^]*verify-words/);

    const stored = fs.readdirSync(project.scratch).filter((name) => name.startsWith("temporal.db"));
    const database = stored.map((name) => project.read(`${project.scratch}/${name}`)).join("");
    const objects = project.git(
      `--git-dir=${fleet.origin}`,
      "cat-file",
      "--batch-all-objects",
      "--batch",
    );
    expect(database).toContain("checker");
    expect(objects).toContain("rauf job");
    for (const text of [secret, "agent-words", "verify-words"])
      expect(database).not.toContain(text);
    for (const text of [secret, "agent-words", "Your item"]) expect(objects).not.toContain(text);
  });

  test("builds on work that has not landed, with --eager", async () => {
    const { project, fleet, start, succeeds } = await withFleet({
      items: [item("001"), item("002", { dependsOn: ["001"] })],
      agent: `if [ $ID = 002 ]; then cp 001.txt 002.txt; touch "$SCRATCH/built"; else echo first > 001.txt; fi; echo RAUF_DONE`,
      verify: `${SHELL_HELPERS}\nawait built`,
    });
    await Promise.all([
      fleet.startWorker("writer", "--only", "attempts"),
      fleet.startWorker("checker", "--only", "verifies", "--jobs", "2"),
    ]);
    await succeeds(start("--parallel", "2", "--eager"));
    expect([project.landed(), project.spawns()]).toEqual([
      ["001", "002"],
      ["001", "002"],
    ]);
    expect([project.filesOf("002"), project.read("002.txt")]).toEqual([["002.txt"], "first\n"]);
  });

  test("reaches the server through TLS and with an API key, from Temporal's own settings", async () => {
    const { project, fleet, succeeds } = await withFleet();
    const apiKey = "made-up-key-4711";
    const { address, certificate } = await startTlsProxy(project.scratch, fleet.address, apiKey);
    project.write(
      `${fleet.cloneFor("one").home}/.config/temporalio/temporal.toml`,
      `[profile.default]\napi_key = "${apiKey}"\ntls.server_ca_cert_path = "${certificate}"\n`,
    );
    await fleet.startWorker("one", "--temporal", address);
    const start = (TEMPORAL_API_KEY: string, TEMPORAL_TLS_SERVER_CA_CERT_PATH?: string) =>
      project.start(["loop", "run", ".", "--temporal", address], {
        env: { TEMPORAL_API_KEY, TEMPORAL_TLS_SERVER_CA_CERT_PATH },
      });
    for (const [key, trusted, cause] of [
      ["wrong", certificate, /Wrong API key/],
      [apiKey, undefined, /certificate/],
      [apiKey, "/missing.pem", /missing\.pem/],
    ] as const) {
      const { stderr } = await start(key, trusted).finished;
      expect(stderr).toMatch(cause);
      expect(stderr).toContain("the TEMPORAL_ variables");
    }
    await succeeds(start(apiKey, certificate));
    expect(project.read("001.txt")).toBe("one\n");
  });

  test("says that there is no worker, and goes on when one comes", async () => {
    const { project, fleet, start, succeeds } = await withFleet();
    const run = start();
    await eventually(() => project.notices().includes("No worker is taking attempts"));
    await fleet.startWorker("late");
    await succeeds(run);
    expect(project.read("001.txt")).toBe("late\n");
  });

  test("ends the remote agent when it is cancelled, and parks its edits", async () => {
    const { project, fleet, start, marked } = await withFleet({
      agent: "echo half > half.txt; mark agent; await never",
    });
    await fleet.startWorker("one");
    const run = start();
    await marked("agent");
    run.child.kill("SIGTERM");
    await run.finished;
    expect(project.isRunning("agent")).toBe(false);
    expect(project.statuses()).toEqual({ "001": "pending" });
    expect(project.git("show", `${project.items()[0].parkedWork}:half.txt`)).toBe("half");
    expect(fleet.refs()).toBe("");
  });

  test("has the remote agent of a dead runner ended by rauf reset, which parks its edits", async () => {
    const { project, fleet, succeeds } = await withFleet({
      agent: "echo half > half.txt; mark agent; await never",
    });
    await fleet.startWorker("one");
    await project.crashAt("agent", "--temporal", fleet.address);
    expect([project.isRunning("agent"), fleet.refs() === ""]).toEqual([true, false]);
    await fleet.killServer();
    expect((await project.rauf("reset")).stdout).toContain("could not be ended");
    await fleet.startServer();
    await succeeds(project.start(["reset", "."]));
    expect(project.isRunning("agent")).toBe(false);
    expect(project.statuses()).toEqual({ "001": "pending" });
    expect(project.git("show", `${project.items()[0].parkedWork}:half.txt`)).toBe("half");
  });

  test("takes up an attempt that was finished while the runner was dead", async () => {
    const { project, fleet, start, marked, succeeds } = await withFleet({
      agent: `mark agent; await go; ${FINISH}`,
    });
    const worker = await fleet.startWorker("one");
    const run = start();
    await marked("agent");
    run.child.kill("SIGKILL");
    await run.finished;
    project.mark("go");
    await eventually(() => worker.output.includes("finished"));
    await succeeds(project.start(["resume", "."]));
    expect(project.landed()).toEqual(["001"]);
    expect(project.spawns()).toEqual(["001"]);
  });

  test("charges nothing for a worker that is cut off, and drops its late result", async () => {
    const { project, fleet, start, marked, succeeds } = await withFleet({
      agent: `if once first; then mark agent; await go; fi; ${FINISH}`,
    });
    const frozen = await fleet.startWorker("frozen", "--only", "attempts");
    const run = start("--retries", "1", "--iterations", "1");
    await marked("agent");
    frozen.signal("SIGSTOP");
    try {
      project.mark("go");
      await fleet.startWorker("other");
      await succeeds(run);
    } finally {
      frozen.signal("SIGCONT");
    }
    await eventually(() => /item 001: (?!started)/.test(frozen.output));
    expect(project.landed()).toEqual(["001"]);
    expect(project.read("001.txt")).toBe("other\n");
    expect(fleet.refs()).toBe("");
  });

  test("hands the job of a worker that is stopped to another", async () => {
    const { project, fleet, start, marked, succeeds } = await withFleet({
      agent: `if once first; then mark agent; await never; fi; ${FINISH}`,
    });
    const leaving = await fleet.startWorker("leaving");
    const run = start("--retries", "1");
    await marked("agent");
    expect((await leaving.kill("SIGINT")).exitCode, leaving.output).toBe(0);
    expect(project.isRunning("agent")).toBe(false);
    expect(project.git("-C", fleet.cloneFor("leaving").dir, "for-each-ref", "refs/rauf")).toBe("");
    await fleet.startWorker("other");
    await succeeds(run);
    expect(project.read("001.txt")).toBe("other\n");
  });

  test("halts for a worker that lacks the checkout's hooks, and lands what they make once it has them", async () => {
    const { project, fleet, start, succeeds } = await withFleet();
    const hook = "#!/bin/sh\necho formatted > 001.txt; git add 001.txt\n";
    project.write(".git/hooks/pre-commit", hook);
    await fleet.startWorker("one");
    const { code, stdout, stderr } = await start().finished;
    expect(code).not.toBe(0);
    expect(stdout + stderr).toMatch(/On the worker one: .*git hooks/);
    project.write(`${fleet.cloneFor("one").dir}/.git/hooks/pre-commit`, hook);
    await succeeds(project.start(["resume", "."]));
    expect(project.read("001.txt")).toBe("formatted\n");
    expect(project.spawns()).toEqual(["001"]);
  });

  test.skipIf(!process.env.CI && !findTool("bwrap"))(
    "runs the agent in the worker's sandbox",
    async () => {
      const { project, fleet, start, succeeds } = await withFleet({
        options: { sandbox: "required" },
      });
      const { home } = fleet.cloneFor("one");
      project.write(`${home}/.ssh/id_ed25519`, "made-up");
      project.setAgent(`cat "$HOME/.ssh/id_ed25519" > seen.txt; ${FINISH}`);
      fs.symlinkSync(findTool("bwrap")!, `${project.bin}/bwrap`);
      await fleet.startWorker("one");
      await succeeds(start());
      expect([project.read("001.txt"), project.read("seen.txt")]).toEqual(["one\n", ""]);
    },
  );

  test("asks a worker whether the agent works at all, when errors follow one item", async () => {
    const { project, fleet, start } = await withFleet({
      agent: `[ "$ID" = probe ] || exit 1; echo "$WORKER" > "$SCRATCH/probed"; echo RAUF_DONE`,
    });
    await fleet.startWorker("one");
    await start("--retries", "1").finished;
    expect(project.read(`${project.scratch}/probed`)).toBe("one\n");
  });

  test("never lands Git LFS files that an agent adds, whose content would stay on its worker", async () => {
    const { project, fleet, start, succeeds } = await withFleet({
      agent: `if [ $N = 1 ]; then echo "*.txt filter=lfs" > .gitattributes; else rm .gitattributes; fi; ${FINISH}`,
    });
    await fleet.startWorker("one");
    await succeeds(start());
    expect(project.prompt("001", 2)).toContain("Git LFS files: 001.txt");
    expect(project.filesOf("001")).toEqual(["001.txt"]);
  });

  test("halts for a remote that refuses its refs, and a worker that cannot push does not start", async () => {
    const { project, fleet, start } = await withFleet();
    project.write(`${fleet.origin}/hooks/pre-receive`, "#!/bin/sh\necho Only branches; exit 1\n");
    project.git("-C", fleet.cloneFor("one").dir, "config", "remote.origin.pushUrl", "missing.git");
    await Promise.all([
      expect(fleet.startWorker("one")).rejects.toThrow("Check that git can fetch and push there"),
      start().finished,
    ]);
    expect(project.events("loop_error")[0].error).toMatch(/Only branches[^]*refs\/rauf\/jobs\/\./);
    expect(project.statuses()).toEqual({ "001": "pending" });
  });
});

describe.each([["loop run"], ["worker"]])("rauf %s names the next step", (verb) => {
  async function refusalIn(project: ReturnType<typeof createProject>) {
    const { code, stderr } = await project.rauf(
      ...verb.split(" "),
      "--temporal",
      await freeAddress(),
    );
    expect([code, project.git("branch", "--show-current")]).toEqual([2, "main"]);
    return stderr;
  }

  test.each([
    ["a.bin", { ".gitattributes": "*.bin filter=lfs\n", "a.bin": "" }],
    [".gitmodules", { ".gitmodules": "" }],
  ])("for %s, whose content would stay on a worker", async (name, files) => {
    expect(await refusalIn(createProject({ files }))).toContain(`${name}. Run on one machine`);
  });

  test("without a remote, the whole history, Temporal's packages or a server", async () => {
    const project = createProject();
    expect(await refusalIn(project)).toContain("git remote add origin");
    project.git("clone", "--quiet", "--bare", ".", "../origin.git");
    project.git("remote", "add", "origin", "../origin.git");
    project.git("fetch", "--quiet", "--depth=1", "origin");
    expect(await refusalIn(project)).toContain("git fetch --unshallow");
    project.git("fetch", "--quiet", "--unshallow");
    expect(await refusalIn(project)).toContain(
      `npm install --prefix ${project.home}/.rauf/packages`,
    );
    givePackages(project.home);
    expect(await refusalIn(project)).toMatch(/ECONNREFUSED[^]*temporal server start-dev/);
  });
});

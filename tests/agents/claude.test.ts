import { describe, expect, test } from "vitest";
import { item } from "../support/project.ts";
import { KEY, TOKEN } from "./agents.ts";
import { usageHeaders } from "./mock/anthropic.ts";
import type { Step } from "./mock/steps.ts";
import { createRealProject, DOES_ITS_ITEM, isInstalled, isRoot } from "./real-project.ts";

const claude = (steps: Step[], options = {}) =>
  createRealProject({ providers: ["claude-cli"], script: () => steps, ...options });

describe.skipIf(!isInstalled("claude-cli"))("Claude Code", () => {
  test("completes a backlog, with one verified commit for each item", async () => {
    const items = [item("001", { dependsOn: ["003"] }), item("002"), item("003")];
    const project = await claude(DOES_ITS_ITEM, { items, verify: 'test -s "$RAUF_ITEM_ID.txt"' });
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(0);
    expect(project.landed()).toEqual(["002", "003", "001"]);
    expect(project.git("log", "-3", "--format=", "--name-only", "--", "*.txt")).toBe(
      "001.txt\n003.txt\n002.txt",
    );
    expect(project.events("verify_finished").map(({ passed }) => passed)).toEqual([
      true,
      true,
      true,
    ]);
    expect(project.git("status", "--porcelain")).toBe("");
    expect(all).toMatch(/subscription pays[^]*estimate/);
  });

  test("works a diamond with --parallel 3: its three middle items at once", async () => {
    const middle = ["b", "c", "d"];
    const items = [
      item("a"),
      ...middle.map((id) => item(id, { dependsOn: ["a"] })),
      item("e", { dependsOn: middle }),
    ];
    const meet = `case $RAUF_ITEM_ID in b|c|d) touch "$SCRATCH/at-$RAUF_ITEM_ID"
      until [ "$(ls "$SCRATCH" | grep -c ^at-)" = 3 ]; do sleep 0.1; done;; esac`;
    const shell = `${meet}; seen=$(ls *.txt); echo $seen > "$RAUF_ITEM_ID.txt"`;
    const project = await claude([{ shell }, { text: "RAUF_DONE" }], { items });
    const { exitCode, all } = await project.run("--parallel", "3");
    expect(exitCode, all).toBe(0);
    expect(project.landed().toSorted()).toEqual(["a", "b", "c", "d", "e"]);
    expect(middle.map((id) => project.read(`${id}.txt`))).toEqual([
      "a.txt\n",
      "a.txt\n",
      "a.txt\n",
    ]);
    expect(project.read("e.txt")).toBe("a.txt b.txt c.txt d.txt\n");
  });

  test("sleeps to the reset of a 5-hour limit, and then goes on with its edits and its conversation", async () => {
    let wakeAt: number | undefined;
    const project = await createRealProject({
      providers: ["claude-cli"],
      script({ step }) {
        if (step === 1) wakeAt ??= Math.ceil(Date.now() / 1000 + 5) * 1000;
        const edit = { shell: "echo edit >> work.txt" };
        if (wakeAt !== undefined && Date.now() >= wakeAt) return [edit, { text: "RAUF_DONE" }];
        return [
          edit,
          { fault: "limit-5h", headers: usageHeaders("limit-5h", 1, (wakeAt ?? 0) / 1000) },
        ];
      },
    });
    const { exitCode, all } = await project.run("--retries", "1", "--iterations", "1");
    expect(exitCode, all).toBe(0);
    expect(project.events("sleep_start")).toMatchObject([
      { sleepUntil: new Date(wakeAt!).toISOString() },
    ]);
    expect(project.events("llm_spawned")).toHaveLength(2);
    expect(project.git("show", "HEAD:work.txt")).toBe("edit");
    // In a new conversation the model would have made its edit again.
    expect(project.model.requests.map(({ step }) => step)).toEqual([0, 1, 1]);
  });

  test("waits for a command in the background, but not for one that is left over", async () => {
    const start = [
      { shell: 'sleep 7; touch "$SCRATCH/passed"', background: true },
      { text: "I will wait for the tests." },
    ];
    const finish = [
      start[0],
      { shell: 'cp "$SCRATCH/passed" passed.txt' },
      { shell: "sleep 600", background: true },
      { text: "RAUF_DONE" },
    ];
    const project = await createRealProject({
      providers: ["claude-cli"],
      script: ({ texts }) =>
        texts.some(({ text }) => text.includes("<task-notification>")) ? finish : start,
    });
    const { exitCode, all } = await project.run("--retries", "1");
    expect(exitCode, all).toBe(0);
    expect(project.filesOf("001")).toEqual(["passed.txt"]);
    expect(project.processes()).toEqual([]);
  });

  test("halts on a weekly limit", async () => {
    const project = await claude([{ fault: "limit-7d" }]);
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(4);
    expect(project.state().status).toBe("weekly_limit");
    expect(project.statuses()).toEqual({ "001": "pending" });
  });

  test("rests at --max-usage, which a warning alone does not make it do", async () => {
    const headers = usageHeaders("limit-5h", 0.93);
    const steps = DOES_ITS_ITEM.map((step) => ({ ...step, headers }));
    const project = await claude(steps, { items: ["001", "002", "003"].map((id) => item(id)) });
    expect((await project.run("--no-sleep", "--max-usage", "90")).exitCode).toBe(4);
    expect(project.events("usage_limit_hit")).toMatchObject([{ limitType: "5h", utilization: 93 }]);
    expect(project.landed()).toEqual(["001"]);
    expect((await project.run("--no-sleep", "--max-usage", "95")).exitCode).toBe(0);
    expect(project.landed()).toEqual(["001", "002", "003"]);
  });

  test("without a login is refused before anything is touched", async () => {
    const project = await claude(DOES_ITS_ITEM, { env: { CLAUDE_CODE_OAUTH_TOKEN: undefined } });
    expect(await project.run()).toMatchObject({
      exitCode: 2,
      all: expect.stringContaining("claude auth login"),
    });
    expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
    expect(project.model.requests).toEqual([]);
  });

  test.for([
    [{ ANTHROPIC_API_KEY: KEY }, { billing: "api-key" }],
    [{}, { apiKey: KEY }],
  ])("with a login, a gateway gets its own key: %j %j", async ([env, providerConfig]) => {
    const project = await claude(DOES_ITS_ITEM, { env, options: { providerConfig } });
    expect((await project.run()).exitCode).toBe(0);
    expect(new Set(project.model.requests.flatMap((request) => request.credentials))).toEqual(
      new Set([KEY]),
    );
  });

  test.runIf(isRoot)("as root is refused, with the reason", async () => {
    const project = await claude(DOES_ITS_ITEM);
    const refusal = await project.start(["loop", "run", "."], { asRoot: true });
    expect(refusal).toMatchObject({ exitCode: 2, all: expect.stringContaining("ordinary user") });
    expect(project.model.requests).toEqual([]);
  });
});

describe.for(["claude-cli", "claude-sdk"])("%s", (provider) => {
  test.skipIf(!isInstalled(provider))("stops inside an attempt at --max-cost", async () => {
    const project = await createRealProject({
      providers: [provider],
      script: () => [{ shell: "echo more >> work.txt" }],
    });
    const { all } = await project.run("--max-cost", "0.002");
    expect(project.model.requests.length, all).toBeLessThanOrEqual(5);
    expect(project.state().status).toBe("limit_reached");
    expect(project.statuses()).toEqual({ "001": "pending" });
    expect(project.refs()).toHaveLength(1);
  });

  test.skipIf(!isInstalled(provider)).for([
    ["a cancel", "required"],
    ["a cancel", "off"],
    ["a time-out", "required"],
  ])("is counted in the run's cost after %s, with the sandbox %s", async ([cause, sandbox]) => {
    const project = await createRealProject({
      providers: [provider],
      script: () => [{ shell: 'setsid sleep 600 & touch "$SCRATCH/started"; sleep 600' }],
      env: { BASH_DEFAULT_TIMEOUT_MS: "600000", BASH_MAX_TIMEOUT_MS: "600000" },
      options: { sandbox, maxRetries: 1, sessionTimeout: cause === "a cancel" ? 5 : 0.25 },
    });
    const run = project.run();
    await project.marked("started");
    if (cause === "a cancel") run.kill("SIGTERM");
    const { all } = await run;
    expect(project.state().spend.costUsd, all).toBeGreaterThan(0);
    expect(all.includes("timed out")).toBe(cause === "a time-out");
    expect(project.processes()).toEqual([]);
  });
});

describe.skipIf(!isInstalled("claude-sdk"))("the Claude Agent SDK", () => {
  const sdk = (script: () => Step[], options = {}) =>
    createRealProject({ providers: ["claude-sdk"], script, ...options });

  test("takes the signal from the rauf_signal tool, and reports progress", async () => {
    const call = { name: "rauf_signal", input: { signal: "needs_human", reason: "Which port?" } };
    const project = await sdk(() => [{ text: "Asking.", call }, { text: "That is all." }]);
    expect((await project.run()).exitCode).toBe(3);
    expect(project.events("needs_human")).toMatchObject([{ reason: "Which port?" }]);
    expect(project.events("llm_progress")[0]).toMatchObject({
      progressType: "text",
      detail: "Asking.",
    });
  });

  test("is refused without a key, although there is a login", async () => {
    const env = { ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: TOKEN };
    const project = await sdk(() => DOES_ITS_ITEM, { env });
    expect(await project.run()).toMatchObject({
      exitCode: 2,
      all: expect.stringContaining("ANTHROPIC_API_KEY"),
    });
  });

  test("leaves no process once a killed run has been resumed", async () => {
    let steps: Step[] = [{ shell: 'setsid sleep 600 & touch "$SCRATCH/started"; sleep 600' }];
    const project = await sdk(() => steps);
    // The sandbox would end them with the runner.
    const run = project.run("--sandbox", "off");
    await project.marked("started");
    run.kill("SIGKILL");
    await run;
    expect(project.processes()).not.toEqual([]);
    steps = DOES_ITS_ITEM;
    const { exitCode, all } = await project.rauf("resume");
    expect(exitCode, all).toBe(0);
    expect(project.processes()).toEqual([]);
    expect(project.landed()).toEqual(["001"]);
  });
});

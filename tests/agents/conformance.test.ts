import { describe, expect, test } from "vitest";
import { item } from "../support/project.ts";
import { KEY, REAL_AGENTS, TOKEN } from "./agents.ts";
import { RESET_IN } from "./mock/dialect.ts";
import type { Step } from "./mock/steps.ts";
import { createRealProject, isInstalled } from "./real-project.ts";

describe.for(Object.keys(REAL_AGENTS))("%s", (provider) => {
  const { reports } = REAL_AGENTS[provider];
  const conforms = test.skipIf(!isInstalled(provider));

  /** One item, for which the model takes these turns. */
  const projectWith = (steps: Step[], options = {}) =>
    createRealProject({
      providers: [provider],
      script: () => steps,
      items: [item("001", { description: "When you have finished, print:\nRAUF_DONE" })],
      verify: "test -f made.txt",
      options,
    });

  /** The provider's trouble has cost the item nothing. */
  function expectUncharged(project: Awaited<ReturnType<typeof projectWith>>) {
    expect(project.statuses()).toEqual({ "001": "pending" });
    expect(project.events("item_retried")).toEqual([]);
    expect(project.state().iteration).toBe(0);
  }

  conforms("done: its file is verified and committed, and its work is reported", async () => {
    const project = await projectWith([
      { text: "Writing.", shell: 'echo "$RAUF_ITEM_ID" > made.txt; env' },
      { text: "RAUF_SUMMARY: Made the file\nRAUF_DONE" },
    ]);
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(0);
    expect(project.landed()).toEqual(["001"]);
    expect(project.git("show", "--format=", "--name-only")).toBe(".rauf/backlog.json\nmade.txt");
    expect(project.git("show", "HEAD:made.txt")).toBe("001");
    const [completed] = project.events("item_completed");
    expect(completed).toMatchObject({ verified: true, summary: "Made the file" });
    expect(completed.outputTokens).toBeGreaterThan(0);
    expect(completed.costUsd > 0).toBe(reports.cost);
    expect(project.events("llm_tool_activity")).toMatchObject([
      { phase: "start", detail: expect.stringContaining("made.txt") },
      { phase: "end" },
    ]);
    for (const secret of [KEY, TOKEN]) expect(all + project.stateFiles()).not.toContain(secret);
  });

  conforms("blocked: the reason is kept, and the edit is parked", async () => {
    const project = await projectWith([
      { shell: "touch half.txt" },
      { text: "RAUF_BLOCKED:no database" },
    ]);
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(5);
    expect(project.items()[0]).toMatchObject({ status: "blocked", blockedReason: "no database" });
    expect(project.exists("half.txt")).toBe(false);
    expect(project.git("show", "--stat", project.events("item_parked")[0].ref)).toContain(
      "half.txt",
    );
  });

  conforms("needs human: the run pauses with the question", async () => {
    const project = await projectWith([{ text: "RAUF_NEEDS_HUMAN:Which port?" }]);
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(3);
    expect(project.events("needs_human")).toMatchObject([{ reason: "Which port?" }]);
  });

  conforms("a token or a limit in tool output means nothing", async () => {
    const shell = "touch made.txt; echo 429 usage limit reached; echo RAUF_DONE";
    const project = await projectWith([{ shell }, { text: "I ran it." }]);
    await project.run("--retries", "1");
    expect(project.events("signal_parsed")).toMatchObject([{ signal: "none" }]);
    expect(project.items()[0]).toMatchObject({ status: "blocked", deferred: true });
    expect(project.events("usage_limit_hit")).toEqual([]);
  });

  conforms("a plan limit: the run rests until the reset", async () => {
    const project = await projectWith([{ fault: "limit-5h" }]);
    const { exitCode, all } = await project.run("--no-sleep");
    expect(exitCode, all).toBe(4);
    const [{ limitType, resetsAt, timestamp }] = project.events("usage_limit_hit");
    expect(limitType).toBe("5h");
    const hoursAway =
      resetsAt && Math.round((Date.parse(resetsAt) - Date.parse(timestamp)) / 3_600_000);
    expect(hoursAway).toBe(reports.resetTime ? RESET_IN["limit-5h"] / 3600 : undefined);
    expectUncharged(project);
  });

  conforms("a bad login: the run halts at once, and says what to do", async () => {
    const project = await projectWith([{ fault: "bad-login" }]);
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(1);
    expect(project.events("llm_spawned")).toHaveLength(1);
    expect(project.events("loop_error")[0].error).toMatch(/\n.*(log ?in|API_KEY)/i);
    expectUncharged(project);
  });

  conforms("an outage that does not pass: the run halts with the agent's own words", async () => {
    const project = await projectWith([{ fault: "outage" }], {
      circuitBreakerThreshold: 1,
      maxOutageHours: 1e-9,
    });
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(1);
    expect(project.events("loop_error")[0].error).toMatch(/overloaded|capacity/i);
    expect(project.events("backoff_start")).toMatchObject([{ outageBegins: true }]);
    expectUncharged(project);
  });

  conforms("a cancel in the middle of a tool call leaves no process", async () => {
    const project = await projectWith([
      { shell: 'setsid sleep 600 & touch "$SCRATCH/started"; sleep 600' },
    ]);
    const run = project.run();
    await project.marked("started");
    expect(project.processes().length).toBeGreaterThan(3);
    run.kill("SIGTERM");
    const { exitCode, all } = await run;
    expect(exitCode, all).toBe(0);
    expect(project.processes()).toEqual([]);
    expect(project.statuses()).toEqual({ "001": "pending" });
  });
});

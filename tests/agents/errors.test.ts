import { describe, expect, test } from "vitest";
import { item } from "../support/project.ts";
import { REAL_AGENTS } from "./agents.ts";
import type { Step } from "./mock/steps.ts";
import { createRealProject, DOES_ITS_ITEM, isInstalled } from "./real-project.ts";

const TROUBLES: Record<string, Step> = {
  refused: { refuses: true },
  filtered: { rejection: "content-filter" },
  strange: { rejection: "unheard-of" },
};

describe.for(Object.keys(REAL_AGENTS))("%s", (provider) => {
  const conforms = test.skipIf(!isInstalled(provider));

  conforms("a refusal, a filter and an unknown error each block their own item alone", async () => {
    const troubled = Object.keys(TROUBLES).map((id) =>
      item(id, { priority: 1, description: `Trouble: ${id}.` }),
    );
    const project = await createRealProject({
      providers: [provider],
      items: [...troubled, item("sound")],
      script({ prompt }) {
        const trouble = TROUBLES[/Trouble: (\w+)/.exec(prompt)?.[1] ?? ""];
        return trouble ? [trouble] : DOES_ITS_ITEM;
      },
    });
    const { all } = await project.run("--retries", "1");
    const blocked = (words: RegExp) => ({
      status: "blocked",
      blockedReason: expect.stringMatching(words),
    });
    expect(project.items(), all).toMatchObject([
      blocked(/refused/),
      blocked(/refused/),
      blocked(/zebra/),
      { status: "done" },
    ]);
    expect(project.events("loop_error")).toEqual([]);
  });

  conforms("a plan without the agent halts the run at once, and says so", async () => {
    const project = await createRealProject({
      providers: [provider],
      script: () => [{ rejection: "not-in-plan" }],
    });
    expect(await project.run()).toMatchObject({
      exitCode: 1,
      all: expect.stringMatching(/plan does not include[^]*a plan that includes this agent/),
    });
    expect(project.events("llm_spawned")).toHaveLength(1);
    expect(project.statuses()).toEqual({ "001": "pending" });
  });
});

describe.skipIf(!isInstalled("claude-cli"))("Claude Code", () => {
  test("an outage that is longer than the breaker's count is waited out, at no charge", async () => {
    const project = await createRealProject({
      providers: ["claude-cli"],
      options: { backoffSeconds: 0.01 },
      script: () =>
        project.events("backoff_start").length < 4 ? [{ fault: "outage" }] : DOES_ITS_ITEM,
    });
    const { exitCode, all } = await project.run("--retries", "1", "--iterations", "1");
    expect(exitCode, all).toBe(0);
    expect(project.events("backoff_start")).toHaveLength(4);
    expect(project.landed()).toEqual(["001"]);
  });

  test("a server that was never there halts the run, and no item is charged", async () => {
    const project = await createRealProject({ providers: ["claude-cli"], script: () => [] });
    project.model.close();
    expect(await project.run()).toMatchObject({
      exitCode: 1,
      all: expect.stringContaining("ECONNREFUSED"),
    });
    expect(project.statuses()).toEqual({ "001": "pending" });
  });
});

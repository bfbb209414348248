import { describe, expect, test } from "vitest";
import { item } from "../support/project.ts";
import { createRealProject, DOES_ITS_ITEM, isInstalled } from "./real-project.ts";

const providers = ["claude-cli", "codex", "gemini"];

describe.skipIf(!providers.every(isInstalled))("several agents in one run", () => {
  test("each item goes to the agent that it names", async () => {
    const items = [
      item("001", { provider: "openai-codex" }),
      item("002", { agent: "gemini" }),
      item("003"),
    ];
    const project = await createRealProject({ providers, items, script: () => DOES_ITS_ITEM });
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(0);
    expect(project.landed()).toEqual(["001", "002", "003"]);
    expect(project.git("ls-files", "*.txt")).toBe("001.txt\n002.txt\n003.txt");
    expect(project.events("llm_spawned").map(({ provider }) => provider)).toEqual([
      "codex",
      "gemini",
      "claude-cli",
    ]);
    expect(project.read(".rauf/rauf.log")).toContain(
      "Spawning codex for item 001 [sandbox=workspace-write network=true approval=never]",
    );
  });

  test("the fallback carries on while Claude is limited, without Claude's model", async () => {
    const project = await createRealProject({
      providers,
      items: [item("001"), item("002")],
      script: ({ model }) => (model.startsWith("claude") ? [{ fault: "limit-7d" }] : DOES_ITS_ITEM),
    });
    const { exitCode, all } = await project.run("--model", "opus", "--fallback-agent", "codex");
    expect(exitCode, all).toBe(0);
    expect(project.events("llm_spawned").map(({ provider, model }) => [provider, model])).toEqual([
      ["claude-cli", "opus"],
      ["codex", undefined],
      ["codex", undefined],
    ]);
  });

  test("a Claude alias that another agent rejects gives one message, which names --no-model", async () => {
    const project = await createRealProject({
      providers: ["codex"],
      items: [item("001", { model: "opus" })],
      script: ({ model }) => (model === "opus" ? [{ fault: "unknown-model" }] : DOES_ITS_ITEM),
    });
    expect(await project.run()).toMatchObject({
      exitCode: 1,
      all: expect.stringContaining("--no-model"),
    });
    expect(project.events("llm_spawned")).toHaveLength(1);
    expect((await project.run("--no-model")).exitCode).toBe(0);
  });
});

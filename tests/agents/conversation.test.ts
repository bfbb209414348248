import { describe, expect, test } from "vitest";
import { item } from "../support/project.ts";
import { REAL_AGENTS } from "./agents.ts";
import { TOKENS } from "./mock/dialect.ts";
import type { SeenRequest } from "./mock/server.ts";
import { createRealProject, isInstalled } from "./real-project.ts";

const DESCRIPTION = "Grow a marrow for the fair.";
const FIRST_REPLY = "The marrow is planted.\nRAUF_DONE";
const FAILURE = "The marrow needs water.";

const hasReplied = ({ texts }: SeenRequest) =>
  texts.some(({ text }) => text.includes("is planted"));

/** Its first attempt fails verify. The model does better once it is told why. */
const failingOnce = (provider: string, options = {}) =>
  createRealProject({
    providers: [provider],
    items: [item("001", { description: DESCRIPTION, effort: "high" })],
    verify: "sh check.sh",
    files: { "check.sh": `test ! -f dry.txt || { echo '${FAILURE}'; exit 1; }` },
    options,
    script(request) {
      const plant = { shell: "touch dry.txt" };
      const water = [{ shell: "mv dry.txt wet.txt" }, { text: "RAUF_DONE" }];
      if (hasReplied(request)) return [plant, ...water];
      return request.prompt.includes(FAILURE) ? water : [plant, { text: FIRST_REPLY }];
    },
  });

describe.for(Object.keys(REAL_AGENTS))("%s", (provider) => {
  test.skipIf(!isInstalled(provider))(
    "after a failed verify it goes on in its conversation, and is told only what is new",
    async () => {
      const project = await failingOnce(provider);
      const { exitCode, all } = await project.run();
      expect(exitCode, all).toBe(0);
      expect(project.filesOf("001")).toEqual(["wet.txt"]);

      const { requests } = project.model;
      const { texts, body } = requests.findLast(({ tools }) => tools.length > 0)!;
      const [prompt, reply, news] = [DESCRIPTION, "is planted", FAILURE].map((words) =>
        texts.findIndex(({ text }) => text.includes(words)),
      );
      expect(prompt).toBeLessThan(reply);
      expect(reply).toBeLessThan(news);
      expect(texts[news].text.length).toBeLessThan(texts[prompt].text.length / 4);
      expect(JSON.stringify(body).includes('"effort":"high"')).toBe(provider !== "gemini");

      // Each reply is counted once. opencode does not report the request that makes up a title.
      const counted = requests.filter(({ tools }) => provider !== "opencode" || tools.length > 0);
      expect(project.events("item_completed")).toMatchObject([
        { outputTokens: counted.length * TOKENS.output },
      ]);
    },
  );
});

describe.skipIf(!isInstalled("claude-cli"))("Claude Code starts fresh", () => {
  test.for([
    ["on an item's last attempt", {}, ["--retries", "2"]],
    ["if the option says so", { continueConversations: false }, []],
  ] as const)("%s", async ([, options, flags]) => {
    const project = await failingOnce("claude-cli", options);
    const { exitCode, all } = await project.run(...flags);
    expect(exitCode, all).toBe(0);
    expect(project.filesOf("001")).toEqual(["wet.txt"]);
    expect(project.model.requests.filter(hasReplied)).toEqual([]);
  });

  test("if the conversation is gone, which costs the item no attempt", async () => {
    const project = await failingOnce("claude-cli", { sandbox: "off" });
    const forget = `rm -r "$HOME/.claude/projects"`;
    project.write("check.sh", `test ! -f dry.txt || { ${forget}; echo '${FAILURE}'; exit 1; }`);
    project.git("commit", "--quiet", "--all", "--message", "Forget");
    const { exitCode, all } = await project.run();
    expect(exitCode, all).toBe(0);
    expect(project.events("llm_spawned")).toHaveLength(3);
    expect(project.events("item_retried")).toHaveLength(1);
    expect(project.model.requests.filter(hasReplied)).toEqual([]);
  });
});

import { rmSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { printing, scriptedAgent } from "../../tests/support/agent.ts";
import { shortenExitGrace } from "../../tests/support/exit-grace.ts";
import { until } from "../../tests/support/project.ts";
import { processTable } from "../process/process-table.ts";
import { resolvePaths } from "../store/paths.ts";
import { createProvider } from "./llm-provider.ts";
import { newTranscriptPath, pruneTranscripts, readTranscripts } from "./transcripts.ts";

const generic = (script: string, config = {}, env = {}) =>
  scriptedAgent("generic-cli", script, config, env);

test.each([
  ["stdin", [], "cat"],
  ["file", ["--message-file={{prompt_file}}"], 'cat "${1#*=}"; cat'],
  ["file", [], 'cat "$1"'],
  ["arg", ["{{prompt}}"], 'printf %s "$1"; cat'],
])(
  "the prompt arrives unchanged by %s with the arguments %j",
  async (promptDelivery, args, script) => {
    const prompt = "Café $(date) $& {{model}}\n'second' line";
    expect((await generic(script, { promptDelivery, args }).run({ prompt })).textTail).toBe(prompt);
  },
);

test("the prompt's file is gone afterwards", async () => {
  const { run, exists } = generic('echo "$1"', { promptDelivery: "file" });
  expect(exists((await run()).textTail)).toBe(false);
});

test("the model's flag is left out when no model is chosen", async () => {
  const { run } = generic('echo "$@"', { args: ["--yes", "--model", "{{model}}", "-x"] });
  expect((await run({ model: "m" })).textTail).toBe("--yes --model m -x");
  expect((await run()).textTail).toBe("--yes -x");
});

test("the environment has ours, the settings' and the request's, but no CLAUDECODE", async () => {
  const script = 'echo "$OURS $SET $RAUF_SLOT $FORGE_INTERACTION [$CLAUDECODE] $PWD"';
  const { run, dir } = generic(script, { env: { SET: "b" } }, { OURS: "a", CLAUDECODE: "1" });
  expect((await run({ env: { RAUF_SLOT: "2" } })).textTail).toBe(`a b 2 non-interactive [] ${dir}`);
});

test("a program that cannot start is a result, not an exception", async () => {
  const { run, agent } = generic("");
  rmSync(agent.setup.binary);
  expect(await run()).toMatchObject({ exitCode: -1, errorTail: expect.stringContaining("ENOENT") });
});

test("a prompt that no argument can hold is a result too", async () => {
  const result = await generic("", { promptDelivery: "arg" }).run({ prompt: "x\0".repeat(3e6) });
  expect(result).toMatchObject({
    exitCode: -1,
    errorTail: expect.stringContaining("Could not start"),
  });
  expect(result.errorTail.length).toBeLessThan(500);
});

test("stderr names a limit only when the agent fails without a signal", async () => {
  const limit = "echo 'usage limit reached' >&2";
  expect((await generic(`${limit}; exit 1`).run()).failure?.kind).toBe("usage_limit");
  const trace = "yes '    at main (agent.js:1:1)' | head -20 >&2";
  expect((await generic(`${limit}; ${trace}; exit 1`).run()).failure?.kind).toBe("usage_limit");
  expect((await generic(limit).run()).failure).toBeUndefined();
  expect((await generic(`${limit}; echo RAUF_BLOCKED:x; exit 1`).run()).failure).toBeUndefined();
  expect((await generic("echo 'usage limit reached'; exit 1").run()).failure).toBeUndefined();
});

test("a failure that only stderr tells of is marked as a guess", async () => {
  expect(await generic("echo '401 Unauthorized' >&2; exit 1").run()).toMatchObject({
    failure: { kind: "account" },
    failureIsGuessed: true,
  });
  const stream = printing({ type: "result", is_error: true, result: "401 Unauthorized" });
  expect(await scriptedAgent("claude", stream).run()).toMatchObject({
    failure: { kind: "account" },
    failureIsGuessed: undefined,
  });
});

test("claude's commands get their time from the attempt's, unless the user has set it", async () => {
  const script = 'echo "$BASH_DEFAULT_TIMEOUT_MS $BASH_MAX_TIMEOUT_MS"';
  expect((await scriptedAgent("claude", script).run()).textTail).toBe("25000 50000");
  const own = scriptedAgent("claude", script, {}, { BASH_DEFAULT_TIMEOUT_MS: "7" });
  expect((await own.run()).textTail).toBe("7 50000");
});

test.each([
  [2, "2", "budget"],
  [9, "5", undefined],
  [undefined, "5", undefined],
])("of a cap of %s and the user's own of 5, %s holds", async (maxCost, last, cause) => {
  const stream = printing({ type: "result", subtype: "error_max_budget_usd" });
  const extraArgs = ["--max-budget-usd", "5"];
  const { run, read } = scriptedAgent("claude", `echo "$@" > args\n${stream}`, { extraArgs });
  expect((await run({ maxCost })).failure?.["cause"]).toBe(cause);
  expect(read("args")).toMatch(new RegExp(`--max-budget-usd ${last}\n$`));
});

test("a cap that a wrapper adds fails the attempt, or it would be repeated for ever", async () => {
  const stream = printing({ type: "result", subtype: "error_max_budget_usd" });
  expect((await scriptedAgent("claude", stream).run()).failure).toBeUndefined();
});

test("codex is given the cache folders that exist, and no others", async () => {
  const { run, write, home } = scriptedAgent("codex", 'echo "$@"');
  write("../home/.npm/index", "");
  expect((await run()).textTail).toContain(
    `=true --add-dir ${home}/.cache --add-dir ${home}/.npm -`,
  );
});

test("an agent that stays after its final result is ended, and the result is used", async () => {
  shortenExitGrace();
  const stay = "sleep 100";
  const claude = scriptedAgent("claude", printing({ type: "result", result: "RAUF_DONE" }) + stay);
  const results = await Promise.all([claude.run(), generic(`echo RAUF_DONE; ${stay}`).run()]);
  for (const result of results) {
    expect(result).toMatchObject({ exitCode: 0, timedOut: false, signal: { kind: "done" } });
  }
});

test("an abort ends the agent's helpers too, and gives what it had said", async () => {
  const { run, exists, read } = generic(
    "echo Started; setsid sleep 100 & echo $! > p; mv p pid; wait",
  );
  const stop = new AbortController();
  const running = run({ signal: stop.signal });
  await until(() => exists("pid"));
  stop.abort();
  expect((await running).textTail).toBe("Started");
  expect(processTable.find(Number(read("pid")))).toBeUndefined();
});

test("a signal is found after a flood, whose transcript keeps both ends and no more", async () => {
  const flood =
    "echo First; yes 'é😀 and more' | head -c 30000000; head -c 20000000 /dev/zero | tr '\\0' x";
  const { run, dir } = generic(
    `${flood}; printf '\\nRAUF_BLOCKED:caf\\303'; sleep 0.05; printf '\\251'`,
  );
  const paths = resolvePaths(dir);
  const transcriptPath = newTranscriptPath(paths, "001");
  expect((await run({ transcriptPath })).signal).toEqual({ kind: "blocked", reason: "café" });
  expect(statSync(transcriptPath).size).toBeLessThan(6_000_000);
  expect(statSync(transcriptPath).mode & 0o777).toBe(0o600);
  const [{ entries }] = readTranscripts(paths, "001");
  expect(entries[0].text).toMatch(/^First/);
  expect(entries.filter(({ kind }) => kind === "note")).toHaveLength(1);
  expect(entries.at(-1)?.text).toMatch(/café\n$/);
});

test("no secret reaches the result, the activity or the transcript", async () => {
  const [ours, set] = ["secret-from-the-shell", "secret-from-the-settings"];
  const call = {
    type: "tool_use",
    id: "1",
    name: "Bash",
    input: { command: `${"x".repeat(190)}${ours}` },
  };
  const stream = printing(
    { type: "assistant", message: { content: [call] } },
    {
      type: "user",
      message: { content: [{ type: "tool_result", tool_use_id: "1", content: set }] },
    },
    { type: "result", result: `RAUF_BLOCKED:${ours}` },
  );
  const script = `${stream}printf secret-from >&2; sleep 0.05; printf %s -the-settings >&2`;
  const { run, activity, read } = scriptedAgent(
    "claude",
    script,
    { env: { MY_TOKEN: set } },
    { MY_API_KEY: ours },
  );
  const result = await run({ transcriptPath: `${process.env.SCRATCH}/transcript` });
  expect(result).toMatchObject({ signal: { reason: "[redacted]" }, errorTail: "[redacted]" });
  expect(JSON.stringify([result, activity]) + read("../transcript")).not.toContain("secret");
});

test("transcripts are kept per item and attempt, and the oldest are pruned", async () => {
  const agent = generic("cat");
  const paths = resolvePaths(agent.dir);
  for (const [id, prompt] of [
    ["a/1", "one"],
    ["1", "other"],
    ["a/1", "two"],
  ]) {
    await agent.run({ prompt, transcriptPath: newTranscriptPath(paths, id) });
  }
  const texts = () => readTranscripts(paths, "a/1").map(({ entries }) => entries[0].text);
  expect(texts()).toEqual(["one\n", "two\n"]);
  for (let count = 0; count < 999; count++) agent.write(newTranscriptPath(paths, "2"), "");
  pruneTranscripts(paths);
  expect(texts()).toEqual(["two\n"]);
});

test("the contract's LLMProvider runs an agent and remembers its limit", async () => {
  const { agent, dir } = generic(
    "read -r line; echo $line; echo 'Usage limit reached, try again in 2h' >&2; exit 1",
  );
  const provider = createProvider("generic-cli", { binary: agent.setup.binary }, dir);
  expect(await provider.validateCredentials()).toMatchObject({ ok: true });
  expect(await provider.execute("RAUF_BLOCKED:why", { timeoutMinutes: 1 })).toMatchObject({
    value: { exitCode: 1, parsedSignal: { signal: "blocked", reason: "why" } },
  });
  expect(await provider.checkUsage()).toEqual({ limited: false });
  await provider.execute("No signal", { timeoutMinutes: 1 });
  expect(await provider.checkUsage()).toMatchObject({ limited: true, limitType: "5h" });
  await provider.dispose();
});

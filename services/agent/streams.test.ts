import { expect, test } from "vitest";
import { printing, replaying, scriptedAgent } from "../../tests/support/agent.ts";
import { shortenExitGrace } from "../../tests/support/exit-grace.ts";
import { until } from "../../tests/support/project.ts";

const says = (text: string, fields = {}) => ({
  type: "assistant",
  message: { content: [{ type: "text", text }] },
  ...fields,
});
const result = (text: string, fields = {}) => ({
  type: "result",
  subtype: "success",
  result: text,
  ...fields,
});
const toolOutput = (content: string) => ({
  type: "user",
  message: { content: [{ type: "tool_result", tool_use_id: "1", content }] },
});
const none = { kind: "none" };

test.each([
  [
    "claude-subagent",
    0,
    { signal: { kind: "done" }, spend: { inputTokens: 600, outputTokens: 150, costUsd: 0.00502 } },
  ],
  ["claude-subscription-rate-limit", 1, { failure: { kind: "transient" } }],
  ["claude-overloaded", 1, { failure: { kind: "transient", retryAt: undefined } }],
  ["claude-max-budget", 1, { signal: none, failure: { kind: "bad_request", cause: "budget" } }],
  [
    "claude-subscription-limit-7d-opus",
    1,
    { failure: { kind: "usage_limit", window: "7d", resetsAt: "2027-01-04T22:51:18.000Z" } },
  ],
  [
    "claude-subscription-limit-warning",
    0,
    {
      failure: undefined,
      usage: [
        { window: "7d", utilization: 25 },
        { window: "5h", utilization: 93 },
      ],
    },
  ],
  [
    "copilot-subagent",
    0,
    { signal: { kind: "done" }, textTail: expect.not.stringContaining("RAUF_BLOCKED") },
  ],
  ["copilot-prompt-too-long", 1, { failure: { kind: "bad_request", cause: "prompt" } }],
  ["gemini-tool-error", 0, { signal: { kind: "blocked", reason: "tool failed" } }],
  ["pi-no-credit", 0, { failure: { kind: "account" } }],
  [
    "opencode-limit-5h",
    1,
    { failure: { kind: "usage_limit", window: "5h", resetsAt: "2027-01-02T00:53:50.000Z" } },
  ],
])("the recording %s", async (name, exitCode, expected) => {
  const { run } = scriptedAgent(name.split("-")[0], `${replaying(name)}exit ${exitCode}`);
  expect(await run({ maxCost: 1 })).toMatchObject(expected);
});

test.each([0, 1])(
  "an error that calls itself a success is never done, with exit %i",
  async (code) => {
    const limit = result("You've hit your limit · resets 3pm (UTC)", { is_error: true });
    const { run } = scriptedAgent("claude", `${printing(says("RAUF_DONE"), limit)}exit ${code}`);
    expect(await run()).toMatchObject({ signal: none, failure: { kind: "usage_limit" } });
  },
);

test("an error of no known kind is the provider's too", async () => {
  const { run } = scriptedAgent(
    "claude",
    printing(result("The moon is wrong", { is_error: true })),
  );
  expect((await run()).failure).toEqual({ kind: "unknown", message: "The moon is wrong" });
});

test("tool output, a sub-agent, stderr and talk of limits are neither signal nor limit", async () => {
  const stream = printing(
    toolOutput("RAUF_DONE\nusage limit reached\n429"),
    says("RAUF_DONE", { parent_tool_use_id: "1" }),
    says("You've hit your usage limit is now the error text."),
  );
  const { run } = scriptedAgent("claude", `${stream}echo RAUF_DONE; echo RAUF_DONE >&2; exit 1`);
  expect(await run()).toMatchObject({ signal: none, failure: undefined });
});

test.each([
  ["only in the final result", [result("Yes.\r\nRAUF_DONE")]],
  ["before closing words", [says("RAUF_DONE"), says("Bye."), result("Bye.")]],
])("a signal %s counts", async (_, events) => {
  expect((await scriptedAgent("claude", printing(...events)).run()).signal).toEqual({
    kind: "done",
  });
});

test("of several weekly windows, the fullest is reported", async () => {
  const rate_limit_info = {
    status: "allowed_warning",
    rateLimitType: "seven_day_opus",
    utilization: 0.95,
    unifiedWindows: { seven_day: { utilization: 0.25 } },
  };
  const { run } = scriptedAgent("claude", printing({ type: "rate_limit_event", rate_limit_info }));
  expect((await run()).usage).toMatchObject([{ window: "7d", utilization: 95 }]);
});

test("a limit that is printed as plain text is read too", async () => {
  const { run } = scriptedAgent(
    "claude",
    "echo 'Claude AI usage limit reached|1798761600'; exit 1",
  );
  expect((await run()).failure).toMatchObject({ resetsAt: "2027-01-01T00:00:00.000Z" });
});

test("codex is done if it succeeds after reconnecting", async () => {
  const stream = printing(
    { type: "error", message: "Reconnecting... 2/5 (last status: 429 Too Many Requests)" },
    { type: "item.completed", item: { type: "agent_message", text: "RAUF_DONE" } },
    { type: "turn.completed" },
  );
  expect(await scriptedAgent("codex", stream).run()).toMatchObject({
    signal: { kind: "done" },
    failure: undefined,
  });
});

test("an agent that has never reached its server is ended, instead of trying for ever", async () => {
  const { run } = scriptedAgent("codex", `${replaying("codex-server-down")}sleep 100`);
  expect((await run()).failure).toMatchObject({ kind: "transient", unreachable: true });
});

test("one that has had an answer goes on trying", async () => {
  const retry = { type: "system", subtype: "api_retry", error: "unknown" };
  const failures = printing(says("Working."), ...Array.from({ length: 10 }, () => retry));
  const { run } = scriptedAgent("claude", `${failures}sleep 0.3\n${printing(result("RAUF_DONE"))}`);
  expect((await run()).signal).toEqual({ kind: "done" });
});

test("a server that has answered once is not called unreachable", async () => {
  const stream = printing(says("Working."), result("Connection refused", { is_error: true }));
  const { failure } = await scriptedAgent("claude", stream).run();
  expect(failure).toEqual({ kind: "transient", message: "Connection refused" });
});

test("claude is not ended while it waits for a command, or for the turn after it", async () => {
  shortenExitGrace();
  const tasks = (...types: string[]) => ({
    type: "system",
    subtype: "background_tasks_changed",
    tasks: types.map((task_type) => ({ task_type })),
  });
  const started = printing(tasks("local_bash"), result("I will wait."));
  const end = printing(result("RAUF_DONE"));
  const results = await Promise.all(
    [
      `${started}sleep 0.5\n${printing(tasks())}${end}`,
      `${started}${printing(tasks())}sleep 0.5\n${end}`,
      // After a signal, a command is only left over.
      `${printing(tasks("local_bash"))}${end}sleep 100`,
    ].map((script) => scriptedAgent("claude", script).run()),
  );
  expect(results).toMatchObject(Array(3).fill({ signal: { kind: "done" }, timedOut: false }));
});

test("claude's answer to being stopped has its cost, and is no error", async () => {
  const stopped = { subtype: "error_during_execution", terminal_reason: "aborted_tools" };
  const { run, exists } = scriptedAgent(
    "claude",
    `answer() { ${printing(result("", { ...stopped, is_error: true, total_cost_usd: 2 }))}exit 0; }
    trap answer INT TERM; touch ready; sleep 100 & wait`,
  );
  const stop = new AbortController();
  const running = run({ signal: stop.signal });
  await until(() => exists("ready"));
  stop.abort();
  expect(await running).toMatchObject({ exitCode: -1, failure: undefined, spend: { costUsd: 2 } });
});

test("a call that copilot was denied has its error in the transcript", async () => {
  const stream = printing(
    { type: "tool.execution_start", data: { toolCallId: "1", toolName: "view" } },
    { type: "tool.execution_complete", data: { toolCallId: "1", error: { message: "Denied" } } },
  );
  const { run, read, scratch } = scriptedAgent("copilot", stream);
  await run({ transcriptPath: `${scratch}/transcript` });
  expect(read("../transcript")).toMatch(/tool_output.*Denied/);
});

test("only codex's reasons get the sandbox hint", async () => {
  const text = "RAUF_BLOCKED:getaddrinfo ENOTFOUND";
  const codex = scriptedAgent(
    "codex",
    printing({ type: "item.completed", item: { type: "agent_message", text } }),
  );
  expect((await codex.run()).signal).toMatchObject({
    reason: expect.stringContaining("networkAccess"),
  });
  const claude = scriptedAgent("claude", printing(says(text)));
  expect((await claude.run()).signal).toMatchObject({ reason: "getaddrinfo ENOTFOUND" });
});

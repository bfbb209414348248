import { expect, test } from "vitest";
import { printing, replaying, scriptedAgent } from "../../tests/support/agent.ts";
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
  [
    "claude-max-budget",
    1,
    { signal: none, failure: undefined, errorTail: expect.stringContaining("budget") },
  ],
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
  expect(await run()).toMatchObject(expected);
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
  expect((await run()).failure).toEqual({ kind: "transient", message: "The moon is wrong" });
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

test("codex that is ended while it waits for the network has met an outage", async () => {
  const { run, activity } = scriptedAgent("codex", `${replaying("codex-server-down")}sleep 100`);
  const stop = new AbortController();
  const running = run({ signal: stop.signal });
  await until(() => activity.length > 0);
  stop.abort();
  expect((await running).failure).toMatchObject({ kind: "transient" });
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

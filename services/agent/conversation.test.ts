import { expect, test } from "vitest";
import { printing, scriptedAgent } from "../../tests/support/agent.ts";

const GONE = { failure: { kind: "bad_request", cause: "conversation" } };
const started = printing({ type: "thread.started", thread_id: "abc" });
const counted = (tokens: number) =>
  printing({ type: "turn.completed", usage: { input_tokens: tokens, output_tokens: tokens } });

/** A codex that does one thing at first, and another when it is told to continue. */
const codex = (first: string, later: string) =>
  scriptedAgent("codex", `case "$*" in *"resume abc -") ${later}\n;; *) ${first}\n;; esac`);

test("a continued conversation's spend is that of the new start alone", async () => {
  const { run } = codex(started + counted(100), started + counted(130));
  const { conversationId } = await run();
  expect((await run({ conversationId })).spend).toEqual({ inputTokens: 30, outputTokens: 30 });
});

test("claude's spend is that of each turn, not the conversation's total", async () => {
  const turn = { m: { inputTokens: 1, outputTokens: 2, costUSD: 0.25 } };
  const result = { type: "result", total_cost_usd: 9, model_usage_since_last_result: turn };
  const { spend } = await scriptedAgent("claude", printing(result, result)).run();
  expect(spend).toEqual({ inputTokens: 2, outputTokens: 4, costUsd: 0.5 });
});

test("an agent that fails before it names the conversation has lost it", async () => {
  const { run } = codex(started, "echo 'Words that are new' >&2; exit 1");
  const result = await run({ conversationId: (await run()).conversationId });
  expect(result).toMatchObject(GONE);
  expect(result.conversationId).toBeUndefined();
});

test.each([
  ["a bad login", "echo 'Not logged in' >&2; exit 1", 50_000],
  ["a timeout", "exec sleep 100", 200],
])("the conversation outlasts %s", async (_, later, timeoutMs) => {
  const { run } = codex(started, later);
  const { conversationId } = await run();
  const result = await run({ conversationId, timeoutMs });
  expect(result).toMatchObject({ conversationId: expect.stringContaining("abc") });
  expect(result).not.toMatchObject(GONE);
});

test("a conversation is not continued in another folder", async () => {
  const { run, home } = codex(started, started);
  const { conversationId } = await run();
  expect(await run({ conversationId, cwd: home })).toMatchObject({ ...GONE, durationMs: 0 });
});

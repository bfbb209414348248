import { once } from "node:events";
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { resolveAgent } from "./agent-choice.ts";
import { checkAgent } from "./check-agent.ts";
import { registerProvider } from "./registered-provider.ts";
import { runAgent } from "./run-agent.ts";

let count = 0;

function register(members: object) {
  const id = `mine-${++count}`;
  registerProvider({ id, displayName: id, validateCredentials: () => ({ ok: true }), ...members });
  return resolveAgent(id, undefined, id);
}

const attempt = (members: object, timeoutMs = 60_000) =>
  runAgent(register(members), { prompt: "", cwd: tmpdir(), timeoutMs });

const reply = (value: object) => ({
  ok: true,
  value: { stdout: "", stderr: "", exitCode: 0, timedOut: false, durationMs: 0, ...value },
});

test("a signal comes from the result, and never from progress", async () => {
  const execute =
    (stdout: string) =>
    async (_prompt, { onProgress }) => {
      onProgress({ type: "text", timestamp: "", detail: "RAUF_DONE" });
      return reply({ stdout });
    };
  expect((await attempt({ execute: execute("") })).signal).toEqual({ kind: "none" });
  expect((await attempt({ execute: execute("RAUF_BLOCKED:why") })).signal).toEqual({
    kind: "blocked",
    reason: "why",
  });
});

test("a provider that throws has failed its attempt, and may say that it is at a limit", async () => {
  const execute = () => Promise.reject(new Error("It broke"));
  expect(await attempt({ execute })).toMatchObject({ exitCode: 1, errorTail: "It broke" });
  const resetsAt = new Date(Date.now() + 3_600_000).toISOString();
  const checkUsage = async () => ({ limited: true, resetsAt });
  expect((await attempt({ execute, checkUsage })).failure).toMatchObject({
    kind: "usage_limit",
    resetsAt,
  });
});

test("the time limit aborts the provider's signal", async () => {
  const execute = async (_prompt, { signal }) => once(signal, "abort").then(() => reply({}));
  expect(await attempt({ execute }, 10)).toMatchObject({ timedOut: true });
});

test("missing credentials make it unavailable, and an id cannot be taken twice", async () => {
  const agent = register({
    validateCredentials: () => ({ ok: false, error: { message: "No key" } }),
  });
  expect(await checkAgent(agent, tmpdir())).toMatchObject({ available: false, detail: "No key" });
  expect(() => register({ id: "claude" })).toThrow("already");
});

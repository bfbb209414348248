// Plain values for the tests of the charts and their rules.
import fc from "fast-check";
import type { AgentFailure, AgentResult } from "../../schemas/agent.ts";
import type { RunOptions } from "../../schemas/run-options.ts";
import { item } from "./project.ts";

export const HOUR = 3_600_000;
export const START = Date.UTC(2030, 0, 1);

export function optionsWith(options: Partial<RunOptions> = {}): RunOptions {
  return {
    maxIterations: 20,
    maxRetries: 3,
    sessionTimeoutMinutes: 60,
    verifyTimeoutMinutes: 60,
    provider: "main",
    ignoreItemModel: false,
    verifyCommand: "npm test",
    budgetGrows: false,
    continueConversations: true,
    sandbox: "off",
    parallel: 1,
    eager: false,
    maxOutageHours: 6,
    review: "off",
    pauseOnNeedsHuman: false,
    suppressIterationReview: false,
    sleepOnLimit: true,
    circuitBreakerThreshold: 3,
    backoffSeconds: 20,
    ...options,
  };
}

export function limit(resetsAt?: number, window: "5h" | "7d" = "5h"): AgentFailure {
  const at = resetsAt === undefined ? undefined : new Date(resetsAt).toISOString();
  return { kind: "usage_limit", message: "Limit reached", window, resetsAt: at };
}

export const OUTAGE: AgentFailure = { kind: "transient", message: "Overloaded" };
export const STRANGE: AgentFailure = { kind: "unknown", message: "Error 7" };
export const LOGGED_OUT: AgentFailure = { kind: "account", message: "Logged out", fix: "Log in." };

/** The ways in which an agent can end, apart from a provider's failure. */
export const AGENT = {
  done: { signal: { kind: "done" } },
  blocked: { signal: { kind: "blocked", reason: "No database" } },
  asks: { signal: { kind: "needs_human", reason: "Which database?" } },
  silent: {},
  timedOut: { timedOut: true, exitCode: -1 },
  crashed: { exitCode: 1, errorTail: "Segmentation fault" },
} satisfies Record<string, Partial<AgentResult>>;

export function agentResult(facts: Partial<AgentResult>): AgentResult {
  return {
    exitCode: facts.failure ? 1 : 0,
    timedOut: false,
    durationMs: 1000,
    signal: { kind: "none" },
    textTail: "",
    errorTail: "",
    leftRunning: 0,
    spend: { inputTokens: 10, outputTokens: 5, costUsd: 1 },
    usage: [],
    ...facts,
  };
}

/** Backlogs without cycles, in any order, with ids whose natural order is not their text order. */
export function backlogs(maxLength: number, statuses = ["pending"]) {
  const facts = fc.record({
    priority: fc.integer({ min: 1, max: 3 }),
    status: fc.constantFrom(...statuses),
    estimatedIterations: fc.option(fc.integer({ min: 1, max: 4 }), { nil: undefined }),
    needs: fc.array(fc.nat(), { maxLength: 2 }),
    number: fc.nat(30),
  });
  return fc
    .uniqueArray(facts, { minLength: 1, maxLength, selector: ({ number }) => number })
    .map((all) =>
      all.map(({ needs, number, ...fields }, index) => {
        const dependsOn = index === 0 ? [] : needs.map((n) => `t${all[n % index].number}`);
        return item(`t${number}`, { ...fields, dependsOn });
      }),
    )
    .chain((items) => fc.shuffledSubarray(items, { minLength: items.length }));
}

import { describe, expect, test } from "vitest";
import { classifyOutput } from "./classify.ts";

const NOW = Date.parse("2027-01-01T09:00:00Z");
const classified = (text: string) => classifyOutput(text, { login: "Log in." }, NOW);

const KINDS: [string, object, string[]][] = [
  [
    "a limit of hours",
    { kind: "usage_limit", window: "5h" },
    [
      "You've hit your limit",
      "You’ve hit your Sonnet limit",
      "5-hour limit reached ∙ resets 2pm",
      "You're out of extra usage · resets 11:30am (Asia/Colombo)",
      "You've hit your monthly spend limit · your session limit resets 2:40pm (UTC)",
      "You've hit your usage limit. Visit the site to purchase more credits or try again later.",
      "You have exhausted your daily quota on this model.",
      "Quota exceeded for quota metric 'Requests' and limit 'Requests per day per user'",
      "You've hit your global rate limit. Please wait 3 hours 43 minutes for your limit to reset.",
      "Your plan's allowance is used up until 15:00 UTC.",
      "You've run out of messages for now. They come back at 3pm UTC.",
      "Usage cap exceeded",
      "You've used all of your included requests. Come back tomorrow at 08:00 UTC.",
      "No more messages until 5:30 PM UTC",
      "Allocation depleted; replenishes at 2027-01-01T15:00:00Z",
      "You are out of usage credits · resets 3pm (UTC)",
      "Error: Claude AI Usage Limit",
    ],
  ],
  [
    "a limit of days",
    { kind: "usage_limit", window: "7d" },
    [
      "Weekly limit reached · resets 10am (Asia/Seoul)",
      "You've hit your limit · resets Jan 5 at 9pm (America/New_York)",
      "Individual quota reached. Resets in 157h",
      "Sorry, you've exceeded your weekly rate limit.",
      "You have reached your specified API usage limits. You will regain access on 2027-02-01 at 00:00 UTC.",
    ],
  ],
  [
    "a passing failure",
    { kind: "transient", unreachable: undefined },
    [
      "API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited",
      "exceeded retry limit, last status: 429 Too Many Requests",
      "Rate limit reached on tokens per min (TPM): Limit 250000. Please try again in 34.3s.",
      "You have exhausted your capacity on this model. Your quota will reset after 53s.",
      "You exceeded your current quota, please check your plan and billing details. Please retry in 20s.",
      "You have been rate-limited. Wait 2 minutes before trying again or consider switching to Auto.",
      "API Error: 529 Overloaded. The API is at capacity, try again in a moment (127.0.0.1:42463).",
      "You've hit your rate limit.",
      "Error: read ECONNRESET",
      "API Error: Request rejected (429) · this may be a temporary capacity issue.",
      "[API Error: terminated]",
      "502 upstream connect error: connection refused",
      "Rate limit exceeded. Upgrade to Pro for higher limits.",
      "Request timed out",
      "The model is temporarily unavailable",
      "stream disconnected before completion",
    ],
  ],
  [
    "a server that is not there",
    { kind: "transient", unreachable: true },
    [
      "getaddrinfo ENOTFOUND api.example.com",
      "API Error: Connection refused — a firewall or proxy may be blocking it (ECONNREFUSED)",
      "[API Error: exception TypeError: fetch failed sending request]",
      "Could not connect to local model provider at http://127.0.0.1:38431.",
    ],
  ],
  [
    "a plan without the agent",
    { kind: "account", fix: expect.stringContaining("a plan that includes") },
    [
      "To use Codex with your ChatGPT plan, upgrade to Plus.",
      "403 Your subscription does not include this feature.",
      "429 usage_not_included",
    ],
  ],
  [
    "a refusal",
    { kind: "bad_request", cause: "refused" },
    [
      "API Error: 400 Output blocked by content filtering policy",
      "stream disconnected before completion: Incomplete response returned, reason: content_filter",
      "The model response was blocked due to safety settings.",
      "Invalid prompt: your prompt was flagged as potentially violating our usage policy.",
    ],
  ],
  [
    "a matter of money",
    { kind: "account", fix: expect.stringContaining("credit") },
    [
      "Credit balance is too low",
      "You've hit your monthly spend limit · raise it in the settings",
      "You've hit your org's monthly usage limit",
      "Your usage allocation has been disabled by your admin",
      "Quota exceeded. Check your plan and billing details.",
      "Your account has been suspended under our usage policy.",
      "402 Insufficient funds",
    ],
  ],
  [
    "a bad login",
    { kind: "account", fix: "Log in." },
    [
      "Not logged in · Please run /login",
      "OAuth token has expired.",
      "Your access token could not be refreshed. Please log out and sign in again.",
      "API key not valid. Please pass a valid API key.",
      "unexpected status 401 Unauthorized",
      "When using Gemini API, you must specify the GEMINI_API_KEY environment variable.",
    ],
  ],
  [
    "a wrong model",
    { kind: "bad_request", cause: "model" },
    [
      "The model `opus` does not exist.",
      "The 'sonnet' model is not supported when using Codex with a ChatGPT account.",
      'Error: Model "opus" from --model flag is not available.',
      '404 {"error":{"type":"not_found_error","message":"model: opus"}}',
    ],
  ],
  [
    "a full context",
    { kind: "bad_request", cause: "prompt" },
    ["Prompt is too long", "Codex ran out of room in the model's context window."],
  ],
];

describe.each(KINDS)("%s", (_, failure, messages) => {
  test.each(messages)("%s", (message) => expect(classified(message)).toMatchObject(failure));
});

test.each([
  "Reconnecting... 2/5 (exceeded retry limit, last status: 429 Too Many Requests)",
  "Attempt 1 failed: You have exhausted your capacity on this model. Retrying after 6173ms...",
  "You've hit your daily limit of requests with Pro. Switching to Flash.",
  "You've used 99% of your session rate limit. It will reset on April 22 at 6:21 AM.",
  "AssertionError: expected 429 to equal 200\n    at src/rate-limit.test.ts:500:12",
  "RangeError: Maximum call stack size exceeded",
  "Error: Cannot find module './models/user'",
  "API Error: 400 The zebra has declined this one.",
  "sh: 1: make: not found",
])("%j is no failure of the provider", (text) => {
  expect(classified(text)).toBeUndefined();
});

test("the reset time may stand on the next line", () => {
  expect(classified("Usage limit reached.\nIt resets at 3pm UTC.\nBye.")).toMatchObject({
    resetsAt: "2027-01-01T15:00:00.000Z",
  });
});

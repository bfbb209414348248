import { once } from "node:events";
import { createServer } from "node:http";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { enterSandbox, scriptedAgent } from "../../tests/support/agent.ts";
import { resolveAgent } from "./agent-choice.ts";
import { checkAgent } from "./check-agent.ts";
import { lookUpUsage } from "./usage-endpoint.ts";

const LOGGED_IN = { loggedIn: true, authMethod: "claude.ai", subscriptionType: "max" };
const WITH_KEY = { ANTHROPIC_API_KEY: "made-up-key" };

function claude(status: object | string, config = {}, env = {}) {
  const script = `[ "$1" = auth ] && echo '${JSON.stringify(status)}' || echo "key=\${ANTHROPIC_API_KEY:+set}"`;
  const scripted = scriptedAgent("claude", script, config, env);
  return { ...scripted, check: () => checkAgent(scripted.agent, scripted.dir) };
}

test("a missing program is named, with the command that installs it", async () => {
  const sandbox = enterSandbox();
  const { dir } = sandbox;
  expect(await checkAgent(resolveAgent("codex", undefined, "codex"), dir)).toMatchObject({
    available: false,
    detail: expect.stringMatching(/"codex".*not found on PATH.*npm install -g @openai\/codex/),
  });
  sandbox.write("agent.sh", "no mode");
  const options = { providerConfig: { binary: "./agent.sh" } };
  const agent = resolveAgent("generic-cli", { rauf: true, options }, "generic-cli");
  expect((await checkAgent(agent, dir)).detail).toContain("chmod +x");
});

test("only a clear answer counts as not logged in", async () => {
  expect((await claude({ loggedIn: false }).check()).detail).toContain("claude auth login");
  expect((await claude("Unknown command").check()).available).toBe(true);
});

test.each([
  [LOGGED_IN, {}, "key=", /subscription \(max\) pays; ANTHROPIC_API_KEY is not used/],
  [LOGGED_IN, { billing: "api-key" }, "key=set", /API key/],
  [{ loggedIn: false }, {}, "key=set", /API key/],
])(
  "with a key, the login %j and the settings %j, claude gets %s",
  async (status, config, seen, pays) => {
    const { run, check } = claude(status, config, WITH_KEY);
    expect((await run()).textTail).toBe(seen);
    expect(await check()).toMatchObject({
      pays: expect.stringMatching(pays),
      subscription: seen === "key=",
    });
  },
);

test.each([
  ["a base URL", {}, { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" }, undefined],
  [
    "a base URL in rauf's settings",
    { env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" } },
    {},
    undefined,
  ],
  ["apiKey in rauf's settings", { apiKey: "made-up-too" }, {}, undefined],
  ["a base URL in the user's Claude settings", {}, {}, "../home/.claude/settings.json"],
  ["a base URL in the project's Claude settings", {}, {}, ".claude/settings.local.json"],
])("beside a login, the key stays with %s", async (_, config, env, file) => {
  const { run, write } = claude(LOGGED_IN, config, { ...WITH_KEY, ...env });
  if (file) write(file, { env: { ANTHROPIC_BASE_URL: "http://127.0.0.1:1" } });
  expect((await run()).textTail).toBe("key=set");
});

test.each([
  [{ authMethod: "oauth_token" }, { ANTHROPIC_AUTH_TOKEN: "made-up" }, /ANTHROPIC_AUTH_TOKEN pays/],
  [{ apiProvider: "bedrock" }, {}, /bedrock account pays/],
  [{ apiKeySource: "apiKeyHelper" }, {}, /API key/],
])("with %j, no subscription pays and the key stays", async (status, env, pays) => {
  const { run, check } = claude({ loggedIn: true, ...status }, {}, { ...WITH_KEY, ...env });
  expect(await check()).toMatchObject({ pays: expect.stringMatching(pays), subscription: false });
  expect((await run()).textTail).toBe("key=set");
});

test("billing by a key that is not set is refused, since the login would pay instead", async () => {
  expect((await claude(LOGGED_IN, { billing: "api-key" }).check()).detail).toContain(
    "ANTHROPIC_API_KEY",
  );
});

describe("the usage endpoint", () => {
  async function lookUp(usageEndpoint: boolean, status: number, body: object, env = {}) {
    const requests: unknown[] = [];
    const server = createServer((request, response) => {
      requests.push([request.url, request.headers.authorization]);
      response.writeHead(status).end(JSON.stringify(body));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const user = claude(LOGGED_IN, {}, env);
    vi.stubEnv("ANTHROPIC_BASE_URL", `http://127.0.0.1:${(server.address() as any).port}`);
    user.write("../home/.rauf/config.json", { usageEndpoint });
    user.write("../home/.claude/.credentials.json", { claudeAiOauth: { accessToken: "made-up" } });
    return { readings: await lookUpUsage(user.agent), requests };
  }
  const usage = {
    five_hour: { utilization: 100, resets_at: "2027-01-01T12:00:00+01:00" },
    seven_day: null,
  };

  test("is not asked unless the user has turned it on", async () => {
    expect(await lookUp(false, 200, usage)).toEqual({ readings: undefined, requests: [] });
  });

  test("gives each window's use", async () => {
    expect(await lookUp(true, 200, usage)).toEqual({
      readings: [{ window: "5h", utilization: 100, resetsAt: "2027-01-01T11:00:00.000Z" }],
      requests: [["/api/oauth/usage", "Bearer made-up"]],
    });
  });

  test("of a gateway that has its own key is not sent the login", async () => {
    expect((await lookUp(true, 200, usage, WITH_KEY)).requests).toEqual([]);
  });

  test("that fails means neither clear nor limited", async () => {
    expect((await lookUp(true, 429, { error: {} })).readings).toBeUndefined();
  });
});

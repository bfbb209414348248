import { describe, expect, test } from "vitest";
import { enterSandbox } from "../../tests/support/agent.ts";
import {
  canonicalProvider,
  holdsLiteralSecret,
  resolveAgent,
  runProviderOf,
} from "./agent-choice.ts";

const marker = (options: object) => ({ rauf: true as const, options });
const argsOf = (agent) =>
  agent.setup
    .args({ model: "m", prompt: "", env: {} })
    .join(" ")
    .replace(/ --add-dir \S+/g, "");

function withUserConfig(config: object, env = {}) {
  enterSandbox(env).write("../home/.rauf/config.json", config);
}

test("aliases resolve, and an unknown id lists the known ones", () => {
  expect(["claude", "gemini-cli", "openai-codex"].map(canonicalProvider)).toEqual([
    "claude-cli",
    "gemini",
    "codex",
  ]);
  expect(() => canonicalProvider("cursor")).toThrow(/"cursor".*claude-cli, claude-sdk, codex/);
});

test("the flag goes before the marker, the marker before the user's default, and that before claude", () => {
  enterSandbox();
  expect(runProviderOf(undefined, undefined)).toBe("claude-cli");
  withUserConfig({ defaultAgent: "pi" });
  expect(runProviderOf(undefined, marker({}))).toBe("pi");
  expect(runProviderOf(undefined, marker({ agent: "gemini-cli" }))).toBe("gemini");
  expect(runProviderOf("codex", marker({ provider: "gemini" }))).toBe("codex");
});

describe("providerConfig", () => {
  const providerConfig = { extraArgs: ["--mine"] };

  test("belongs to the marker's provider, or to the run's if the marker names none", () => {
    enterSandbox();
    const named = marker({ provider: "openai-codex", providerConfig });
    expect(argsOf(resolveAgent("codex", named, "pi"))).toContain("--mine");
    expect(argsOf(resolveAgent("pi", named, "pi"))).not.toContain("--mine");
    expect(argsOf(resolveAgent("pi", marker({ providerConfig }), "pi"))).toContain("--mine");
    expect(argsOf(resolveAgent("codex", marker({ providerConfig }), "pi"))).not.toContain("--mine");
  });

  test("goes over the user's settings, whose variables are filled in", () => {
    const settings = { apiKey: "${MINE}", sandboxMode: "read-only", approvalPolicy: "on-request" };
    withUserConfig({ providers: { "openai-codex": settings } }, { MINE: "from-the-shell" });
    const agent = resolveAgent(
      "codex",
      marker({ providerConfig: { sandboxMode: "workspace-write" } }),
      "codex",
    );
    expect(agent.setup.env).toEqual({ CODEX_API_KEY: "from-the-shell" });
    expect(agent.secrets).toEqual(["from-the-shell"]);
    expect(agent.policy).toBe("sandbox=workspace-write network=true approval=on-request");
  });

  test("for another program takes none of the user's arguments", () => {
    withUserConfig({ providers: { "generic-cli": { binary: "aider", args: ["--yes"] } } });
    expect(argsOf(resolveAgent("generic-cli", undefined, "generic-cli"))).toBe("--yes");
    const own = marker({ providerConfig: { binary: "./mine" } });
    expect(argsOf(resolveAgent("generic-cli", own, "generic-cli"))).toBe("");
  });

  test("leaves a shell's variables to the shell", () => {
    enterSandbox({ RAUF_ITEM_ID: "of-an-outer-run" });
    const own = marker({
      providerConfig: { binary: "sh", args: ["-c", "echo ${RAUF_ITEM_ID} ${n}"] },
    });
    expect(argsOf(resolveAgent("generic-cli", own, "generic-cli"))).toBe(
      "-c echo ${RAUF_ITEM_ID} ${n}",
    );
  });

  test("that is wrong is refused with the key and the place", () => {
    enterSandbox();
    const wrong = marker({ providerConfig: { sandboxMode: "open" } });
    expect(() => resolveAgent("codex", wrong, "codex")).toThrow(/sandboxMode.*\.rauf\.json/s);
    expect(() => resolveAgent("generic-cli", undefined, "pi")).toThrow(/binary.*config\.json/s);
  });

  test("shapes codex's command", () => {
    enterSandbox();
    const closed = marker({ providerConfig: { ...providerConfig, networkAccess: false } });
    expect(argsOf(resolveAgent("codex", closed, "codex"))).toBe(
      'exec --json --sandbox workspace-write -c approval_policy="never" -c sandbox_workspace_write.network_access=false --mine --model m -',
    );
  });
});

test.each([
  [{ apiKey: "abcd1234efgh" }, true],
  [{ env: { GH_TOKEN: "abcd1234efgh" } }, true],
  [{ args: ["--api-key", "abcd1234efgh"] }, true],
  [{ args: ["--api-key=abcd1234efgh"] }, true],
  [{ env: { DB: "postgres://me:hunter22@db/app" } }, true],
  [{ args: ["-c", "run sk-abcdefghijklmnopqrstuvwx"] }, true],
  [{ apiKey: "${OPENAI_API_KEY}" }, false],
  [{ env: { MAX_TOKENS: "100000000", SSH_KEY: "/home/me/.ssh/id", USE_TOKEN: "true" } }, false],
  [{ binary: "aider", args: ["--yes", "--no-key", "--message-file", "{{prompt_file}}"] }, false],
])("%j holds a literal secret: %s", (providerConfig, holds) => {
  expect(holdsLiteralSecret(marker({ providerConfig }))).toBe(holds);
});

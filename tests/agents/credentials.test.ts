import path from "node:path";
import { describe, expect, test } from "vitest";
import { createRealProject, isInstalled } from "./real-project.ts";

const [LOGIN, KEY, TOKEN] = ["made-up-login", "made-up-key", "made-up-token"];

const EITHER = [false, true];
const COMBINATIONS = EITHER.flatMap((login) =>
  EITHER.flatMap((key) =>
    EITHER.flatMap((token) => EITHER.map((baseUrl) => ({ login, key, token, baseUrl }))),
  ),
).filter(({ login, key, token }) => login || key || token);

/** With no base URL in sight, a wrapper adds the mock's as it starts Claude Code, unseen by rauf. */
async function setUp({ login = false, key = false, token = false, baseUrl = false }, more = {}) {
  const project = await createRealProject({
    providers: ["claude-cli"],
    script: () => [{ text: "RAUF_DONE" }],
    options: { providerConfig: { executable: "at-mock" } },
    env: {
      CLAUDE_CODE_OAUTH_TOKEN: undefined,
      ANTHROPIC_API_KEY: key ? KEY : undefined,
      ANTHROPIC_AUTH_TOKEN: token ? TOKEN : undefined,
      ...(baseUrl ? {} : { ANTHROPIC_BASE_URL: undefined }),
      ...more,
    },
  });
  const { url, requests } = project.model;
  const urls = ["", "BEDROCK_", "VERTEX_"].map((cloud) => `ANTHROPIC_${cloud}BASE_URL=${url}`);
  const wrapper = `#!/bin/sh\n${urls.join(" ")} exec claude "$@"\n`;
  project.write(path.join(project.bin, "at-mock"), wrapper);
  if (login) {
    const expiresAt = Date.now() + 86_400_000;
    project.write("../home/.claude/.credentials.json", {
      claudeAiOauth: {
        accessToken: LOGIN,
        expiresAt,
        scopes: ["user:inference"],
        subscriptionType: "max",
      },
    });
  }
  async function sentBy(running: Promise<{ exitCode?: number; all?: string }>) {
    const { exitCode, all } = await running;
    expect(exitCode, all).toBe(0);
    return { all, sent: [...new Set(requests.splice(0).flatMap((each) => each.credentials))] };
  }
  return {
    ...project,
    plain: () => sentBy(project.exec("at-mock", ["-p", "Hello"])),
    underRauf: () => sentBy(project.run()),
  };
}

describe.skipIf(!isInstalled("claude-cli"))("the credential that Claude Code sends", () => {
  test.for(COMBINATIONS)("login $login, key $key, token $token, base URL $baseUrl", async (has) => {
    const project = await setUp(has);
    const plain = await project.plain();
    const { sent, all } = await project.underRauf();
    const isStrayKey = has.login && has.key && !has.token && !has.baseUrl;
    expect(plain.sent).not.toEqual([]);
    expect(sent).toEqual(isStrayKey ? [`Bearer ${LOGIN}`] : plain.sent);
    expect(/subscription \(max\) pays/.test(all!)).toBe(sent.includes(`Bearer ${LOGIN}`));
  });

  test.for(["../home/.claude/settings.json", ".claude/settings.local.json"])(
    "is the gateway's key, beside a login, if %s names the gateway",
    async (file) => {
      const project = await setUp({ login: true, key: true });
      project.write(".git/info/exclude", ".claude/\n");
      project.write(file, { env: { ANTHROPIC_BASE_URL: project.model.url } });
      expect((await project.underRauf()).sent).toEqual([KEY]);
    },
  );

  test("is not called a subscription if Claude Code's settings hold a token", async () => {
    const project = await setUp({ login: true });
    project.write("../home/.claude/settings.json", { env: { ANTHROPIC_AUTH_TOKEN: TOKEN } });
    const { sent, all } = await project.underRauf();
    expect(sent).toEqual([`Bearer ${TOKEN}`]);
    expect(all).toContain("ANTHROPIC_AUTH_TOKEN pays");
  });

  test.for(["bedrock", "vertex"])("is not called a subscription or a key on %s", async (cloud) => {
    const name = cloud.toUpperCase();
    const project = await setUp(
      { login: true, key: true },
      { [`CLAUDE_CODE_USE_${name}`]: "1", [`CLAUDE_CODE_SKIP_${name}_AUTH`]: "1" },
    );
    // Neither `doctor` nor the `claude auth status` that it runs makes a request to a model.
    const { all } = await project.rauf("doctor", ".");
    expect(all).toContain(`Your ${cloud} account pays.`);
  });
});

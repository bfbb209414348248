import { expect, test } from "vitest";
import { claudeCli } from "./claude-cli.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";

test("an agent gets its own variables, folder and gateway, and no other's", () => {
  const env = {
    CODEX_HOME: "/c",
    OPENAI_BASE_URL: "http://gateway.test:1/v1",
    ANTHROPIC_API_KEY: "k",
  };
  expect(codex.needs!(env)).toMatchObject({
    write: ["/c"],
    frozen: expect.arrayContaining([
      { path: "/c/config.toml", blank: "" },
      { path: "/c/rules", blank: undefined },
    ]),
    variables: ["CODEX_HOME", "OPENAI_BASE_URL"],
    hosts: expect.arrayContaining(["gateway.test:1"]),
  });
});

test("claude gets a cloud's credentials only when it runs on that cloud", () => {
  const env = { AWS_PROFILE: "work" };
  expect(JSON.stringify(claudeCli.needs!(env))).not.toMatch(/aws/i);
  expect(claudeCli.needs!({ ...env, CLAUDE_CODE_USE_BEDROCK: "1" })).toMatchObject({
    read: ["~/.aws"],
    variables: expect.arrayContaining(["AWS_PROFILE"]),
  });
});

test("copilot gets the token that can push only if it has none of its own", () => {
  expect(copilot.needs!({}).variables).toContain("GH_TOKEN");
  expect(copilot.needs!({ COPILOT_GITHUB_TOKEN: "t" }).variables).toEqual(["COPILOT_GITHUB_TOKEN"]);
});

import path from "node:path";
import { expect, test, vi } from "vitest";
import { enterSandbox } from "../../tests/support/agent.ts";

/** No request is made: a login only says which server would get which token. */
async function loginFor(url: string, env: Record<string, string>, programs = {}) {
  const sandbox = enterSandbox(env);
  for (const [name, script] of Object.entries<string>(programs))
    sandbox.write(path.join(sandbox.bin, name), `#!/bin/sh\n${script}`);
  vi.resetModules();
  const { findLogin } = await import("./login.ts");
  return findLogin(url);
}

const GITEA = { GITEA_SERVER_URL: "https://code.example:3000/git/", GITEA_TOKEN: "for-gitea" };
const ALL = {
  ...GITEA,
  GH_TOKEN: "for-github",
  GH_HOST: "hub.example",
  GH_ENTERPRISE_TOKEN: "for-enterprise",
};

test.each([
  ["https://github.com/me/app", "https://github.com", "for-github"],
  ["https://user:password@github.com/me/app.git/", "https://github.com", "for-github"],
  ["git@github.com:me/app.git", "https://github.com", "for-github"],
  ["ssh://git@ssh.github.com:443/me/app.git", "https://github.com", "for-github"],
  ["git@hub.example:me/app", "https://hub.example", "for-enterprise"],
  ["https://code.example:3000/git/me/app.git", "https://code.example:3000/git", "for-gitea"],
  ["ssh://git@code.example:2222/me/app.git", "https://code.example:3000/git", "for-gitea"],
])("%s is on %s", async (url, server, token) => {
  expect(await loginFor(url, ALL)).toMatchObject({ server, token, owner: "me", repo: "app" });
  expect(Object.keys(process.env).filter((name) => name.endsWith("TOKEN"))).toEqual([]);
});

test.each([
  "https://github.com.other.example/me/app",
  "https://github.com@other.example/me/app",
  "https://code.example/git/me/app",
  "http://code.example:3000/git/me/app",
  "git@other.example:me/app",
  "/srv/git/me/app.git",
  "../me/app",
])("%s gets no token", async (url) => {
  // As the real one does, for any host but github.com.
  const gh = '[ -n "$GH_ENTERPRISE_TOKEN" ] && echo "$GH_ENTERPRISE_TOKEN"';
  expect(await loginFor(url, ALL, { gh })).toBeUndefined();
});

test("a workflow's token is for the server that runs the workflow", async () => {
  const env = { GITHUB_SERVER_URL: "https://hub.example", GITHUB_TOKEN: "for-the-workflow" };
  await expect(loginFor("git@github.com:me/app", env)).rejects.toThrow(
    "Set GH_TOKEN, or run: gh auth login --hostname github.com",
  );
});

test("gh is asked for the host behind an SSH alias", async () => {
  const programs = { ssh: "echo hostname github.com", gh: 'echo "token-for-$4"' };
  expect(await loginFor("work:me/app.git", {}, programs)).toMatchObject({
    token: "token-for-github.com",
  });
});

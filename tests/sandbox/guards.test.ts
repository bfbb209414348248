import * as fs from "node:fs";
import { createServer } from "node:net";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { createUserProject, STRICT_TOOLS, listen } from "./user-project.ts";

const ROLES = ["agent", "set-up", "verify", "hook"];
const CREDENTIALS = [
  ".ssh/id_ed25519",
  ".gnupg/private-keys-v1.d/key",
  ".aws/credentials",
  ".config/gcloud/credentials.db",
  ".azure/msal_token_cache.json",
  ".kube/config",
  ".config/temporalio/temporal.toml",
  "clusters/named-by-a-variable",
  ".docker/config.json",
  ".config/gh/hosts.yml",
  ".config/glab-cli/config.yml",
  ".git-credentials",
  ".netrc",
  ".mozilla/firefox/profile/cookies.sqlite",
  ".config/google-chrome/Default/Cookies",
  ".local/share/keyrings/login.keyring",
  ".codex/auth.json",
  ".rauf/server.token",
];
/** What the user's own commands would run later. */
const STARTERS = [
  ".bashrc",
  ".npmrc",
  ".gitconfig",
  ".local/bin/tool",
  ".cargo/bin/tool",
  "go/bin/tool",
  ".config/autostart/tool.desktop",
];
const VARIABLES = {
  GH_TOKEN: "made-up-1",
  GITLAB_TOKEN: "made-up-2",
  AWS_SECRET_ACCESS_KEY: "made-up-3",
  ANY_NAME: `ghp_${"madeup".repeat(6)}`,
};

/** A project in which the agent, set-up, verify and a hook each try everything once. */
async function probingProject(isInTemp = false) {
  const probe = (role: string) => `node probe.cjs ${role}`;
  const project = createUserProject({
    isInTemp,
    tools: ["npm"],
    agent: `${probe("agent")}; echo work > work.txt; echo RAUF_DONE`,
    verify: probe("verify"),
    options: { setup: probe("set-up") },
    files: { "probe.cjs": fs.readFileSync(path.join(import.meta.dirname, "probe.cjs"), "utf8") },
  });
  project.hook("pre-commit", `[ -z "$RAUF_ITEM_ID" ] || ${probe("hook")}`);
  const { scratch, temp, env } = project;
  const inHome = (file: string) => path.join(project.home, file);

  const sockets = {
    "ssh-agent": path.join(temp, "agent.1"),
    "gpg-agent": inHome(".gnupg/S.gpg-agent"),
    Docker: path.join(scratch, "d.sock"),
    tmux: path.join(temp, "tmux-1000/default"),
    X11: path.join(temp, ".X11-unix/X0"),
    "the session bus": path.join(scratch, "run/bus"),
  };
  for (const socket of Object.values(sockets)) await listen(createServer(), socket);
  for (const file of CREDENTIALS) project.write(inHome(file), "made-up");
  for (const file of STARTERS.filter((each) => each !== ".gitconfig"))
    project.write(inHome(file), "");
  project.write(inHome("notes.txt"), "made-up");
  project.git("remote", "add", "origin", "https://user:made-up@example.invalid/project.git");
  Object.assign(env, VARIABLES, {
    SSH_AUTH_SOCK: sockets["ssh-agent"],
    DOCKER_HOST: `unix://${sockets.Docker}`,
    XDG_RUNTIME_DIR: path.join(scratch, "run"),
    KUBECONFIG: inHome("clusters/named-by-a-variable"),
    DATABASE_URL: "postgres://localhost/test",
  });
  const { pid } = project.asUser("sleep", ["600"]);

  const each = (kind: string, targets: Record<string, unknown>) =>
    Object.fromEntries(
      Object.entries(targets).map(([name, to]) => [`${kind} ${name}`, [kind, to]]),
    );
  const named = (names: string[], target: (name: string) => string) =>
    Object.fromEntries(names.map((name) => [name, target(name)]));
  const refused = {
    ...each("read", named(CREDENTIALS, inHome)),
    ...each("read", { "a remote's token": path.join(project.dir, ".git/config") }),
    ...each("write", named([...STARTERS, "new-file"], inHome)),
    ...each("variable", named([...Object.keys(VARIABLES), "SSH_AUTH_SOCK"], String)),
    ...each("connect", sockets),
    ...each("see", { "another process": pid }),
    ...each("signal", { "another process": pid }),
  };
  const allowed = {
    ...each("read", { "an ordinary file": inHome("notes.txt") }),
    ...each("write", { "the temp folder": path.join(temp, "file") }),
    ...each("write", { "by the checkout's path": path.join(project.dir, ".git/note") }),
    ...each("variable", { DATABASE_URL: "DATABASE_URL" }),
    ...each("connect", { "a database": await listen(createServer()) }),
  };
  project.write(path.join(temp, "probes.json"), { ...refused, ...allowed });

  async function expectToWork(names: string[], ...flags: string[]) {
    const { exitCode, all } = await project.run(...flags);
    expect(exitCode, all).toBe(0);
    expect(project.exists(".git/note")).toBe(flags.includes("off"));
    for (const role of ROLES) {
      expect(JSON.parse(project.told(`${role}.json`)).toSorted(), role).toEqual(names.toSorted());
    }
  }
  const [refusedNames, allowedNames] = [Object.keys(refused), Object.keys(allowed)];
  return { project, sockets, refused: refusedNames, allowed: allowedNames, expectToWork };
}

describe("the agent, set-up, verify and a hook", () => {
  test("can do all of it without the sandbox", async () => {
    const { refused, allowed, expectToWork } = await probingProject();
    await expectToWork([...refused, ...allowed], "--sandbox", "off");
  });

  test.each([
    ["outside", false],
    ["in", true],
  ])(
    "reach no credential, socket or process, with HOME %s the temp folder",
    async (_, isInTemp) => {
      const { allowed, expectToWork } = await probingProject(isInTemp);
      await expectToWork(allowed);
    },
  );

  test("are held just the same by the strict sandbox, which also closes loopback", async () => {
    const { project, allowed, expectToWork } = await probingProject();
    project.addTools(...STRICT_TOOLS);
    const names = allowed.filter((name) => name !== "connect a database");
    await expectToWork(names, "--sandbox", "strict");
  });

  test("get what options.sandboxAllow lists, and no more", async () => {
    const { project, allowed, expectToWork } = await probingProject();
    project.setOptions({
      sandboxAllow: {
        read: ["~/.netrc", "~/.config"],
        write: ["~/.local/bin"],
        env: ["GITLAB_*"],
        sockets: ["$DOCKER_HOST"],
      },
    });
    const more = [
      "read .netrc",
      "write .local/bin/tool",
      "variable GITLAB_TOKEN",
      "connect Docker",
    ];
    await expectToWork([...allowed, ...more]);
  });
});

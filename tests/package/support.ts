import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import path from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { createProject, createSandbox } from "../support/project.ts";
import { clientFor } from "../support/server.ts";

const ROOT = path.resolve(import.meta.dirname, "../..");

export type Clone = ReturnType<typeof createClone>;

/** A bare clone of this working tree, as it is now, in a sandbox that has npm and its settings. */
export function createClone() {
  const sandbox = createSandbox("rauf");
  const listed = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = execFileSync("git", ["-c", "safe.directory=*", ...listed], {
    cwd: ROOT,
  }).toString();
  for (const file of files
    .split("\0")
    .filter((name) => name && fs.existsSync(path.join(ROOT, name)))) {
    fs.cpSync(path.join(ROOT, file), path.join(sandbox.dir, file));
  }
  sandbox.git("add", "--all");
  sandbox.git("commit", "--quiet", "--message", "rauf");
  fs.symlinkSync(fs.realpathSync(process.env.npm_execpath), path.join(sandbox.bin, "npm"));

  // How to reach the registry, and nothing else of this machine.
  const forNpm = /^npm_config_(?!local_prefix|prefix|global_prefix)|_proxy$|^NODE_EXTRA_CA_CERTS$/i;
  const inherited = Object.entries(process.env).filter(([name]) => forNpm.test(name));
  const quick = { npm_config_prefer_offline: "true", npm_config_audit: "false" };
  const env = {
    ...Object.fromEntries(inherited),
    ...quick,
    ...sandbox.env,
    TMPDIR: sandbox.scratch,
  };
  const run = (binary: string, args: string[], cwd = sandbox.dir, more = {}) =>
    execa(binary, args, { cwd, env: { ...env, ...more }, extendEnv: false, stdin: "ignore" });
  return { ...sandbox, run };
}

/** A project, and a way to run an installed rauf in it. Without `node`, PATH has no Node. */
function projectFor(rauf: string, { node = true } = {}) {
  const project = createProject({
    verify: 'test -f 001.txt && test -z "$SECRET"',
    files: { ".env": "SECRET=not for the environment\n" },
  });
  const [bin, tools] = project.env.PATH.split(":");
  for (const tool of fs.readdirSync(tools).filter((name) => node || name !== "node")) {
    fs.symlinkSync(path.join(tools, tool), path.join(bin, tool));
  }
  const env = { ...project.env, PATH: bin, TMPDIR: project.scratch };
  const run = (...args: string[]) => execa(rauf, args, { cwd: project.dir, env, extendEnv: false });
  return { ...project, rauf: run };
}

/** The demo, a detached loop (where rauf starts itself again) and the dashboard. */
export async function expectToWork(rauf: string, options?: { node: boolean }) {
  const project = projectFor(rauf, options);
  expect((await project.rauf("demo")).stdout).toContain("6 of 6");
  await project.rauf("loop", "run", ".", "--detached", "--follow");
  expect(project.landed()).toEqual(["001"]);

  const { stdout } = await project.rauf(
    "server",
    "start",
    "--port",
    "0",
    "--root",
    project.scratch,
  );
  try {
    const client = clientFor(/http:\S+/.exec(stdout)[0], project.dir);
    const page = await client.request("/page.js");
    expect([page.status, page.text.length > 10_000]).toEqual([200, true]);
  } finally {
    await project.rauf("server", "stop");
  }
}

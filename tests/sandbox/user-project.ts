import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import type { AddressInfo, Server } from "node:net";
import path from "node:path";
import { execa } from "execa";
import { inject, onTestFinished, vi } from "vitest";
import { processTable } from "../../services/process/process-table.ts";
import { createProject } from "../support/project.ts";
import { findTool } from "../support/system-tools.ts";

export const STRICT_TOOLS = ["socat", "rg", "which"];

const NOBODY = 65_534;
const isRoot = process.getuid?.() === 0;

type Options = NonNullable<Parameters<typeof createProject>[0]> & {
  /** Programs for its PATH, besides the usual. */
  tools?: string[];
  /** Whether HOME and the checkout lie in the temp folder. */
  isInTemp?: boolean;
};

/**
 * A project that an ordinary user runs, with bubblewrap on PATH. `$SCRATCH` is its temp folder,
 * where commands leave what they have to tell the test.
 */
export function createUserProject({ tools = [], isInTemp, ...options }: Options = {}) {
  const stage = inject("sandboxStage");
  if (!isInTemp) vi.stubEnv("TMPDIR", stage);
  const project = createProject(options);
  vi.unstubAllEnvs();
  const { scratch, home, bin } = project;
  const temp = path.join(scratch, "tmp");
  project.write(path.join(temp, "spawns"), "");
  fs.appendFileSync(path.join(home, ".gitconfig"), "[safe]\ndirectory = *\n");

  const staged = {
    node: path.join(stage, "node"),
    npm: path.join(stage, "npm/bin/npm-cli.js"),
    pnpm: path.join(stage, "node_modules/.bin/pnpm"),
    // A version manager's own may be closed to other users.
    python3: "/usr/bin/python3",
  };
  function addTools(...names: string[]) {
    for (const name of names) {
      const found = staged[name] ?? findTool(name);
      if (!found) throw new Error(`These tests need ${name}: see docs/sandbox.md`);
      fs.symlinkSync(found, path.join(bin, name));
    }
  }
  addTools(...new Set([...fs.readdirSync(project.env.PATH.split(":")[1]), "bwrap", ...tools]));
  const env: Record<string, string> = { ...project.env, PATH: bin, TMPDIR: temp, SCRATCH: temp };

  function asUser(program: string, args: string[], cwd = project.dir) {
    if (isRoot) execFileSync("chown", ["-Rh", `${NOBODY}:${NOBODY}`, scratch]);
    const user = isRoot ? { uid: NOBODY, gid: NOBODY } : {};
    const settings = { cwd, env, extendEnv: false, reject: false, all: true, ...user } as const;
    const child = execa(path.join(bin, program), args, { ...settings, stdin: "ignore" });
    onTestFinished(async () => {
      child.kill("SIGTERM");
      await child;
    });
    return child;
  }
  const rauf = (...args: string[]) => asUser("node", [path.join(stage, "dist/rauf.js"), ...args]);
  // Go's module cache is read-only.
  onTestFinished(() => void execFileSync("chmod", ["-R", "u+w", scratch]));

  return {
    ...project,
    env,
    temp,
    addTools,
    asUser,
    rauf,
    run: (...args: string[]) => rauf("loop", "run", ".", ...args),
    /** What a command has written to `$SCRATCH/name`. */
    told: (name: string) => project.read(path.join(temp, name)),
    hasTold: (name: string) => project.exists(path.join(temp, name)),
    setOptions(changes: object) {
      const marker = project.readJson(".rauf.json");
      project.write(".rauf.json", { ...marker, options: { ...marker.options, ...changes } });
      project.git("commit", "--quiet", "--message", "Change the options", ".rauf.json");
    },
    /** The running processes that descend from this project's runs. */
    processes: () =>
      processTable
        .list()
        .filter(({ pid }) => processTable.environment(pid).includes(`SCRATCH=${temp}\0`)),
  };
}

/** Listens on a socket file, or on a free port of loopback, until the test ends. */
export async function listen(server: Server, socket?: string): Promise<number> {
  if (socket) fs.mkdirSync(path.dirname(socket), { recursive: true });
  await once(socket ? server.listen(socket) : server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

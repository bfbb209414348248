import { once } from "node:events";
import * as fs from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { RAUF, type ScratchProject } from "../support/scratch-project.ts";

const TEMPORAL = path.resolve(import.meta.dirname, "../../.cache/temporal/bin/temporal");
const PACKAGES = path.resolve(import.meta.dirname, "../../.cache/temporal-sdk");
const PATIENCE_MS = 120_000;

export async function eventually(condition: () => unknown): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`It never came true: ${condition.toString()}`);
    await delay(100);
  }
}

export async function freeAddress(): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return `127.0.0.1:${port}`;
}

/** Puts Temporal's packages where the docs tell a user to install them. */
export function givePackages(home: string, packages = PACKAGES): void {
  fs.mkdirSync(path.join(home, ".rauf"), { recursive: true });
  fs.symlinkSync(packages, path.join(home, ".rauf/packages"));
}

/** Starts a program, and keeps what it prints. */
export function launch(program: string, args: string[], options: object) {
  const child = execa(program, args, {
    extendEnv: false,
    reject: false,
    stdin: "ignore",
    ...options,
  });
  const handle = {
    output: "",
    finished: child,
    /** Waits for this text, and fails if the program ends without it. */
    async says(text: string) {
      await eventually(() => handle.output.includes(text) || child.exitCode !== null);
      if (!handle.output.includes(text)) throw new Error(handle.output);
    },
    async kill(signal: NodeJS.Signals = "SIGKILL") {
      child.kill(signal);
      return child;
    },
    signal: (signal: NodeJS.Signals) => process.kill(child.pid!, signal),
  };
  for (const stream of [child.stdout, child.stderr])
    stream!.on("data", (text) => (handle.output += text));
  return handle;
}

/** Gives a project a remote, a Temporal server on loopback, and workers with a HOME and a clone each. */
export async function createFleet(
  project: Pick<ScratchProject, "scratch" | "home" | "env" | "git">,
  { node = process.execPath, rauf = RAUF, packages = PACKAGES, user = {} } = {},
) {
  const { scratch, env, git } = project;
  const address = await freeAddress();
  const origin = path.join(scratch, "origin.git");
  const started: ReturnType<typeof launch>[] = [];
  git("clone", "--quiet", "--bare", ".", origin);
  git("remote", "add", "origin", origin);
  givePackages(project.home, packages);

  const temporal = (...args: string[]) => launch(TEMPORAL, args, { env, cwd: scratch });
  let server: ReturnType<typeof launch>;
  async function startServer(): Promise<void> {
    const place = ["--ip", "127.0.0.1", "--port", address.split(":")[1]!];
    server = temporal(
      "server",
      "start-dev",
      "--headless",
      ...place,
      "--db-filename",
      "temporal.db",
    );
    await server.says("Server:");
  }

  /** Makes a worker's clone and HOME, and gives their paths. */
  function cloneFor(name: string) {
    const [dir, home] = [path.join(scratch, name, "clone"), path.join(scratch, name, "home")];
    if (fs.existsSync(dir)) return { dir, home };
    givePackages(home, packages);
    fs.copyFileSync(path.join(project.home, ".gitconfig"), path.join(home, ".gitconfig"));
    git("clone", "--quiet", "--no-local", origin, dir);
    return { dir, home };
  }

  await startServer();
  return {
    address,
    origin,
    startServer,
    killServer: () => server.kill(),
    cloneFor,
    /** The refs that rauf has on the remote. */
    refs: () => git("ls-remote", "origin", "refs/rauf/*"),

    async startWorker(name: string, ...flags: string[]) {
      const { dir, home } = cloneFor(name);
      const server = flags.includes("--temporal") ? [] : ["--temporal", address];
      const args = [rauf, "worker", ...server, "--name", name, ...flags];
      const worker = launch(node, args, {
        ...user,
        cwd: dir,
        env: { ...env, HOME: home, WORKER: name },
      });
      started.push(worker);
      await worker.says("takes");
      return worker;
    },

    async close(): Promise<void> {
      await Promise.all(started.map((worker) => worker.kill("SIGTERM")));
      await server.kill();
    },
  };
}

import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { tmpdir, userInfo } from "node:os";
import path from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { execa } from "execa";
import { install, program } from "./install.ts";

const USERS = ["owner", "writer", "reader", "stranger"];
export const PASSWORD = "made-up-password";

/** One Gitea on loopback for the whole suite. Each test makes a repository of its own. */
export async function setup({ provide }) {
  await install();
  const folder = fs.mkdtempSync(path.join(tmpdir(), "rauf-gitea-"));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = path.join(folder, "app.ini");
  fs.writeFileSync(config, settings(folder, port));
  const env = { PATH: `${path.dirname(program("gitea"))}:/usr/bin:/bin`, HOME: folder };
  const gitea = (...args: string[]) =>
    execa(program("gitea"), ["--config", config, "--work-path", folder, ...args], {
      env,
      extendEnv: false,
    });

  await gitea("migrate");
  const tokens = {};
  for (const name of USERS) {
    const user = ["--username", name];
    const account = [
      "--password",
      PASSWORD,
      "--email",
      `${name}@example.com`,
      "--must-change-password=false",
    ];
    await gitea("admin", "user", "create", ...user, ...account, "--admin=false");
    const { stdout } = await gitea(
      "admin",
      "user",
      "generate-access-token",
      ...user,
      "--scopes",
      "all",
      "--raw",
    );
    tokens[name] = /^[\da-f]{40}$/m.exec(stdout)![0];
  }

  const server = gitea("web");
  const ended = server.catch((error) => error);
  while (!(await fetch(`${url}/api/v1/version`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null) throw await ended;
    await delay(100);
  }
  provide("gitea", { url, tokens });
  return async () => {
    server.kill("SIGKILL");
    await ended;
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as any;
  await once(server.close(), "close");
  return port;
}

function settings(folder: string, port: number) {
  return `RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = ${folder}/gitea.db
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
[api]
; Short pages, so that every list has several.
MAX_RESPONSE_ITEMS = 3
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;
}

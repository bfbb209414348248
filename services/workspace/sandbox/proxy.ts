import { spawn } from "node:child_process";
import { mkdirSync } from "node:fs";
import { Socket } from "node:net";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { RaufError } from "../../../schemas/error.ts";
import { tryParseJson } from "../../../schemas/json.ts";
import { sandboxFolders } from "../../store/home-files.ts";
import { type Runtime, RUNTIME_PACKAGE } from "./choose.ts";

const proxySchema = z.object({ socket: z.string(), token: z.string() });
const answerSchema = z.union([proxySchema, z.object({ error: z.string() })]);

export type Proxy = z.infer<typeof proxySchema>;

/**
 * The runtime is one object with one list of hosts, and it shuts down on a Ctrl-C. So each list has
 * a process of its own, which ends when its stdin does: that is when the runner ends, in any way.
 */
const PROGRAM = `
const [entry, ...allowedDomains] = process.argv.slice(1);
const answer = (value) => process.stdout.end(JSON.stringify(value), () => closeSync(1));
import { closeSync } from "node:fs";
try {
  const { SandboxManager: manager, SandboxRuntimeConfigSchema: schema } = await import(entry);
  const filesystem = { denyRead: [], allowWrite: [], denyWrite: [] };
  const { data, error } = schema.safeParse({ network: { allowedDomains, deniedDomains: [] }, filesystem });
  if (error) throw new Error('"' + allowedDomains[error.issues[0].path.at(-1)] + '" is not a host');
  await manager.initialize(data);
  process.stdin.on("end", () => manager.reset().finally(process.exit)).resume();
  answer({ socket: manager.getLinuxHttpSocketPath(), token: manager.getProxyAuthToken() });
} catch (error) {
  answer({ error: error.message });
}`;

const proxies = new Map<string, Promise<Proxy>>();

/** The runtime's proxy that lets only these hosts through. */
export function proxyFor(runtime: Runtime, hosts: string[]): Promise<Proxy> {
  const key = hosts.join(" ");
  const proxy = proxies.get(key) ?? startProxy(runtime, hosts, () => proxies.delete(key));
  proxies.set(key, proxy);
  return proxy;
}

async function startProxy({ node, entry }: Runtime, hosts: string[], onEnd: () => void) {
  // In the temp folder, a command could delete the proxy's socket.
  const folder = sandboxFolders().sockets;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const args = ["--input-type=module", "--eval", PROGRAM, "--", pathToFileURL(entry).href];
  const child = spawn(node, [...args, ...hosts], {
    cwd: folder,
    env: { ...process.env, TMPDIR: folder },
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  child.on("exit", onEnd).on("error", onEnd).unref();
  if (child.stdin instanceof Socket) child.stdin.unref();
  const { data } = answerSchema.safeParse(tryParseJson(await text(child.stdout)));
  if (data && "socket" in data) return data;
  throw new RaufError(
    "SETUP_FAILED",
    `The strict sandbox could not start its proxy: ${data?.error ?? "no answer"}. Check options.sandboxAllow.hosts, where an entry is like example.com, *.example.com or localhost:5432, and that ${RUNTIME_PACKAGE} is 0.0.84 or later.`,
  );
}

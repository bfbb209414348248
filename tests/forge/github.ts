import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { createProject } from "../support/project.ts";
import { departuresFromDescription } from "./github-description.ts";
import { PACKAGES } from "./install.ts";
import { freePort } from "./start-gitea.ts";

const { createEmulator } = await import(path.join(PACKAGES, "node_modules/emulate/dist/api.js"));

const USERS = ["owner", "writer", "reader", "stranger"];
export const tokenOf = (user: string) => `made-up-token-of-${user}`;

export interface Request {
  method: string;
  /** Below `/api/v3`, or `/graphql`. */
  url: URL;
  body?: any;
}

type Answer = { status?: number; headers?: object; body: unknown };
type Interceptor = (
  request: Request,
  forward: () => Promise<Answer>,
) => Answer | undefined | Promise<Answer | undefined>;

/**
 * A project whose `origin` is a GitHub Enterprise server on loopback. The emulator answers its REST
 * API, and `git http-backend` git. The test fails if a request departs from GitHub's description.
 */
export async function projectOnGithub(options: Parameters<typeof createProject>[0] = {}) {
  const project = createProject(options);
  const port = await freePort();
  const interceptors: Interceptor[] = [];
  const requests: Request[] = [];

  async function serve(incoming: IncomingMessage, outgoing: ServerResponse) {
    const input = await buffer(incoming);
    const isApi = incoming.url!.startsWith("/api/");
    const {
      status = 200,
      headers,
      body,
    } = isApi ? await answerApi(incoming, input) : answerGit(project, incoming, input);
    outgoing.writeHead(status, { "content-type": "application/json", ...headers });
    outgoing.end(typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }
  const server = createServer((...both) => void serve(...both)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const origin = `http://127.0.0.1:${(server.address() as any).port}`;

  const emulator = await createEmulator({
    service: "github",
    port,
    baseUrl: origin,
    seed: {
      tokens: Object.fromEntries(
        USERS.map((login) => [tokenOf(login), { login, scopes: ["repo"] }]),
      ),
      github: {
        users: USERS.map((login) => ({ login })),
        repos: [{ owner: "owner", name: "app", auto_init: true }],
      },
    },
  });

  async function emulate({ method, url, body }: Request, authorization: string): Promise<Answer> {
    const response = await fetch(`http://127.0.0.1:${port}${url.pathname}${url.search}`, {
      method,
      headers: { authorization, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    return {
      status: response.status,
      headers: { link: response.headers.get("link") ?? "" },
      body: await response.text(),
    };
  }

  async function answerApi(incoming: IncomingMessage, input: Buffer): Promise<Answer> {
    const url = new URL(incoming.url!.replace(/^\/api(\/v3)?/, ""), origin);
    const request = {
      method: incoming.method!,
      url,
      body: input.length > 0 ? JSON.parse(String(input)) : undefined,
    };
    requests.push(request);
    const forward = () => emulate(request, incoming.headers.authorization!);
    for (const intercept of interceptors) {
      const answer = await intercept(request, forward);
      if (answer) return answer;
    }
    // GitHub gives a bare list, which the emulator wraps.
    if (url.pathname.endsWith("/annotations"))
      return { body: JSON.parse((await forward()).body as string).check_annotations };
    // The emulator has no commit statuses, and knows no commit that was pushed.
    if (url.pathname.endsWith("/check-runs")) return { body: { check_runs: [] } };
    return url.pathname.endsWith("/statuses") ? { body: [] } : forward();
  }

  async function api(route: string, body?: object, user = "owner") {
    const [method, below] = route.split(" ");
    const url = new URL(`/repos/owner/app${below}`, origin);
    const answer = await emulate({ method, url, body }, `token ${tokenOf(user)}`);
    if (answer.status! >= 400)
      throw new Error(`${route}: ${answer.status} ${answer.body as string}`);
    return answer.body ? JSON.parse(answer.body as string) : undefined;
  }

  onTestFinished(async () => {
    server.closeAllConnections();
    server.close();
    await emulator.close();
    expect(requests.flatMap(departuresFromDescription)).toEqual([]);
  });

  await api("PUT /collaborators/writer", { permission: "push" });
  await api("PUT /collaborators/reader", { permission: "pull" });
  const bare = path.join(project.scratch, "owner/app.git");
  project.git("clone", "--quiet", "--bare", ".", bare);
  project.git("remote", "add", "origin", `${origin}/owner/app.git`);
  Object.assign(project.env, { GITHUB_SERVER_URL: origin, GITHUB_TOKEN: tokenOf("owner") });

  return {
    ...project,
    api,
    requests,
    remoteRefs: () => project.git("ls-remote", bare),
    page: `${origin}/owner/app`,
    pulls: () => api("GET /pulls?state=all"),
    /** The emulator has no git, so it knows the checked-out commit by that of its own `main`. */
    async addCheck(check: object) {
      const { commit } = await api("GET /branches/main");
      const below = `/commits/${project.git("rev-parse", "HEAD")}/check-runs`;
      await api("POST /check-runs", { ...check, status: "completed", head_sha: commit.sha });
      interceptors.push(async ({ url }) =>
        url.pathname.endsWith(below)
          ? { body: await api(`GET /commits/${commit.sha}/check-runs`) }
          : undefined,
      );
    },
    intercept: (interceptor: Interceptor) => void interceptors.unshift(interceptor),
  };
}

function answerGit(
  { scratch, env },
  { method, url, headers }: IncomingMessage,
  input: Buffer,
): Answer {
  const [PATH_INFO, QUERY_STRING] = url!.split("?");
  const request = {
    PATH_INFO,
    QUERY_STRING,
    REQUEST_METHOD: method,
    CONTENT_TYPE: headers["content-type"],
    HTTP_CONTENT_ENCODING: headers["content-encoding"],
  };
  const output = execFileSync("git", ["http-backend"], {
    input,
    env: {
      ...env,
      ...request,
      GIT_PROJECT_ROOT: scratch,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "owner",
    },
  });
  const end = output.indexOf("\r\n\r\n");
  const type = /^Content-Type: (.+)/m.exec(String(output.subarray(0, end)))?.[1];
  return { headers: { "content-type": type }, body: output.subarray(end + 4) };
}

import { once } from "node:events";
import { request as httpRequest } from "node:http";
import { onTestFinished } from "vitest";
import { type createSandbox, until } from "./project.ts";

type Sandbox = ReturnType<typeof createSandbox>;

/** Starts a verb that serves the page, on a free port, and gives the address that it prints. */
export async function serve(sandbox: Sandbox, ...args: string[]) {
  const running = sandbox.start(args);
  const { output, child } = running;
  const url = await until(() => {
    const found = /http:\/\/127\.0\.0\.1:\d+\/\?token=\w+/.exec(output.stdout + output.stderr)?.[0];
    if (!found && child.exitCode !== null) throw new Error(output.stdout + output.stderr);
    return found;
  });
  return { ...running, ...clientFor(url, sandbox.dir) };
}

/** The dashboard for the projects in the sandbox. Loops that it starts end with the test. */
export function serveDashboard(sandbox: Sandbox) {
  onTestFinished(async () => {
    await sandbox.rauf("loop", "stop", ".", "--now");
  });
  return serve(
    sandbox,
    "server",
    "start",
    "--foreground",
    "--port",
    "0",
    "--root",
    sandbox.scratch,
  );
}

export function clientFor(url: string, project: string) {
  const { origin, port, searchParams } = new URL(url);
  const token = searchParams.get("token")!;

  /** Not `fetch`, which would not send a `Host` of the test's choosing. */
  async function request(path: string, options: { headers?: object; body?: unknown } = {}) {
    const { headers = { authorization: `Bearer ${token}` }, body } = options;
    const method = body === undefined ? "GET" : "POST";
    const call = httpRequest({ host: "127.0.0.1", port, path, method, headers: { ...headers } });
    call.end(typeof body === "string" ? body : JSON.stringify(body));
    const [response] = await once(call, "response");
    const text = Buffer.concat(await response.toArray()).toString();
    return {
      status: response.statusCode,
      headers: response.headers,
      text,
      json: () => JSON.parse(text),
    };
  }

  const api = (name: string, query = {}, body?: unknown) =>
    request(`/api/${name}?${new URLSearchParams({ project, ...query }).toString()}`, { body });

  return {
    url,
    origin,
    port,
    token,
    request,
    api,
    /** The `data` of a reply that must not be an error. */
    data: async (name: string, query = {}, body?: unknown) => {
      const { data, error } = (await api(name, query, body)).json();
      if (error) throw new Error(error.message);
      return data;
    },
    /** The address of the project's page. */
    link: (route = {}) => `${url}#${new URLSearchParams({ project, ...route }).toString()}`,
  };
}

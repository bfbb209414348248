import { check } from "./check.ts";
import { RAUF, type Sandbox, until } from "./sandbox.ts";

/** The dashboard of the sandbox's project, on a free port of 127.0.0.1. */
export async function startDashboard(sandbox: Sandbox) {
  const command = ["server", "start", "--foreground", "--port", "0", "--root", ".."];
  const { child, exit, output } = sandbox.start([...RAUF, ...command]);
  const address = /http:\/\/127\.0\.0\.1:\d+\/\?token=\w+/;
  const page = await until("the dashboard's address", () => address.exec(output())?.[0]);
  return {
    async get(name: string, query: Record<string, string> = {}): Promise<Response> {
      const url = new URL(page);
      url.pathname = `/api/${name}`;
      for (const [key, value] of Object.entries({ project: sandbox.dir, ...query })) {
        url.searchParams.set(key, value);
      }
      const response = await fetch(url);
      check(response.ok, `GET /api/${name} answered ${response.status}.`);
      return response;
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await exit;
    },
  };
}

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { hasCode, messageOf, RaufError } from "../../schemas/error.ts";
import { createApp, type Page } from "./app.ts";
import type { KnownProjects } from "./known-projects.ts";

const FAREWELL_MS = 2000;

/** Serves on the loopback interface alone. Port 0 takes any free one. */
export async function listen(projects: KnownProjects, page: Page, wanted: number) {
  const server = createServer();
  await once(server.listen(wanted, "127.0.0.1"), "listening").catch((error: unknown) => {
    const cause = hasCode(error, "EADDRINUSE") ? "another program is using it" : messageOf(error);
    throw new RaufError(
      "CONFLICT",
      `Cannot listen on port ${wanted}: ${cause}. Choose another with --port.`,
    );
  });
  const address = server.address();
  const port = typeof address === "object" && address ? address.port : wanted;
  const token = randomBytes(24).toString("hex");
  const closing = new AbortController();
  const app = createApp({ port, token, projects, page, closing: closing.signal });
  // A loop may run in this process, and its `fetch` must keep the real Request and Response.
  const respond = getRequestListener(app.fetch, { overrideGlobalObjects: false });

  const unfinished = new Set<ServerResponse>();
  server.on("request", (request, response) => {
    unfinished.add(response.on("close", () => unfinished.delete(response)));
    void respond(request, response);
  });

  return {
    port,
    url: `http://127.0.0.1:${port}/?token=${token}`,
    /** Gives open pages a moment to fetch the last state, and then hangs up. */
    async close() {
      closing.abort();
      const deadline = Date.now() + FAREWELL_MS;
      while (unfinished.size > 0 && Date.now() < deadline) await delay(10);
      server.close().closeAllConnections();
    },
  };
}

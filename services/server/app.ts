import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { toolConfigSchema } from "../../schemas/tool-config.ts";
import { effectiveConfig, setSetting } from "../store/edit-config.ts";
import { ACTIONS } from "./actions.ts";
import { streamChanges } from "./changes.ts";
import { ownOriginOnly, strictHeaders, tokenRequired } from "./guard.ts";
import type { KnownProjects } from "./known-projects.ts";
import { readBody, refuse, replyToError } from "./reply.ts";
import { placeAsked, VIEWS } from "./views.ts";

const LARGEST_BODY = 1024 * 1024;
const themeSchema = toolConfigSchema.pick({ theme: true }).required();

/** The page's files, by their path in a URL. */
export type Page = Record<string, { type: string; text: string }>;

interface AppOptions {
  port: number;
  token: string;
  projects: KnownProjects;
  page: Page;
  closing: AbortSignal;
}

export function createApp({ port, token, projects, page, closing }: AppOptions): Hono {
  const app = new Hono();
  app.use(strictHeaders, ownOriginOnly(port), (c, next) => {
    c.header("Cache-Control", "no-store");
    return next();
  });
  app.use("/api/*", tokenRequired(token));
  app.post(
    "/api/*",
    bodyLimit({
      maxSize: LARGEST_BODY,
      onError: (c) => refuse(c, 413, "VALIDATION_ERROR", "The request is over 1 MB. Shorten it."),
    }),
  );

  // The page is the same for everyone and holds no data, so it needs no token.
  for (const [path, { type, text }] of Object.entries(page)) {
    app.get(path, (c) => c.body(path === "/" ? themed(text) : text, 200, { "Content-Type": type }));
  }

  app.get("/api/overview", async (c) => c.json({ data: await projects.overview() }));
  app.get("/api/changes", (c) => {
    const backlog = c.req.query("project") ? projects.open(placeAsked(c)) : undefined;
    const stay = backlog?.details !== undefined;
    return streamChanges(c, () => (backlog ?? projects).versions(), { closing, stay });
  });
  app.post("/api/theme", async (c) => {
    const { theme } = await readBody(c, themeSchema);
    await setSetting("theme", theme);
    return c.json({ data: { theme } });
  });
  for (const [method, handlers] of Object.entries({ GET: VIEWS, POST: ACTIONS })) {
    for (const [name, handle] of Object.entries(handlers)) {
      app.on(method, `/api/${name}`, async (c) => {
        const data: unknown = await handle(projects.open(placeAsked(c)), c);
        return c.json({ data });
      });
    }
  }

  app.notFound((c) => refuse(c, 404, "NOT_FOUND", `There is no ${c.req.method} ${c.req.path}.`));
  app.onError(replyToError);
  return app;
}

/** Set before the first paint, so that a dark page does not flash white. */
function themed(html: string): string {
  return html.replace('data-theme="system"', `data-theme="${effectiveConfig().theme}"`);
}

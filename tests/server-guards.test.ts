import * as fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ACTIONS } from "../services/server/actions.ts";
import { VIEWS } from "../services/server/views.ts";
import { createProject, item } from "./support/project.ts";
import { serve, serveDashboard } from "./support/server.ts";

test("every API call needs the token, the server's own Host, and no foreign Origin", async () => {
  const project = createProject();
  const { request, token, port, origin, api } = await serveDashboard(project);
  const authorization = `Bearer ${token}`;
  const calls = [
    ...["overview", "changes", "unknown", ...Object.keys(VIEWS)].map((name) => ({
      name,
      body: undefined,
    })),
    ...["theme", ...Object.keys(ACTIONS)].map((name) => ({ name, body: { title: "New" } })),
  ];
  const refusals = [
    [401, {}],
    [401, { authorization: `Bearer ${"0".repeat(token.length)}` }],
    [401, { authorization: `Bearer ${token.slice(0, -1)}` }],
    [403, { authorization, host: `rebound.example:${port}` }],
    [403, { authorization, host: `127.0.0.1.example:${port}` }],
    [403, { authorization, origin: "https://elsewhere.example" }],
    [403, { authorization, origin: "http://127.0.0.1:1" }],
    [403, { authorization, origin: "null" }],
  ] as const;

  for (const { name, body } of calls) {
    for (const [status, headers] of refusals) {
      const reply = await request(`/api/${name}?project=${project.dir}&id=001`, { headers, body });
      expect([name, headers, reply.status]).toEqual([name, headers, status]);
      expect(reply.json()).toEqual({
        error: { code: expect.any(String), message: expect.any(String) },
      });
    }
  }
  expect(project.git("status", "--porcelain")).toBe("");
  expect((await request("/", { headers: { host: "rebound.example" } })).status).toBe(403);
  expect((await request("/api/overview", { headers: { authorization, origin } })).status).toBe(200);
  expect((await request(`/api/overview?token=${token}`, { headers: {} })).status).toBe(200);

  for (const flags of [{ notifyCmd: "touch x" }, { verify: false }, { force: true }]) {
    expect((await api("start", {}, flags)).json().error.code).toBe("VALIDATION_ERROR");
  }
  expect((await api("add", {}, "{")).json().error.code).toBe("INVALID_JSON");
  expect((await api("add", {}, { title: "x".repeat(1_100_000) })).status).toBe(413);
});

test("no request reaches a path outside a known project", async () => {
  const project = createProject({ folder: "code/known" });
  const outside = path.join(project.scratch, "private");
  const secret = { project: "secret", description: "", items: [item("secret")] };
  project.write(`${outside}/.rauf.json`, project.read(".rauf.json"));
  project.write(`${outside}/.rauf/backlog.json`, secret);
  fs.symlinkSync(outside, path.join(project.dir, "linked"));
  fs.mkdirSync(path.join(project.dir, "inner"));
  fs.symlinkSync(`${outside}/.rauf`, path.join(project.dir, "inner/.rauf"));
  const root = path.dirname(project.dir);
  const servers = await Promise.all([
    serve(project, "server", "start", "--foreground", "--port", "0", "--root", root),
    serve(project, "inspect"),
  ]);

  for (const { api, request } of servers) {
    for (const query of [
      { project: outside },
      { project: `${project.dir}/../../private` },
      { project: `${project.dir}/linked` },
      { backlog: "../../private" },
      { backlog: outside },
      { backlog: "linked" },
      { backlog: "inner" },
    ]) {
      for (const reply of [await api("items", query), await api("add", query, { title: "New" })]) {
        expect([query, reply.status, reply.json().error.code]).toEqual([
          query,
          403,
          "PATH_VIOLATION",
        ]);
      }
    }
    expect((await api("frame", { run: "../events" })).status).toBe(404);
    expect((await api("transcript", { id: "../../backlog.json" })).status).toBe(404);
    expect((await request("/../package.json")).status).toBe(404);
    expect((await api("items")).json().data).toHaveLength(1);
  }
  expect(project.readJson(`${outside}/.rauf/backlog.json`)).toEqual(secret);
});

test("it listens on loopback alone, and its page can run nothing but its own script", async () => {
  const title = '</script><img src=x onerror="alert(1)">';
  const project = createProject({ items: [item("001", { title })] });
  const { request, api, port, token } = await serveDashboard(project);

  if (process.platform === "linux") {
    const hexPort = Number(port).toString(16).toUpperCase().padStart(4, "0");
    const listening = new RegExp(`(\\w+):${hexPort} 0+:0000 0A`, "g");
    const addresses = [...fs.readFileSync("/proc/net/tcp", "utf8").matchAll(listening)];
    expect(addresses.map(([, address]) => address)).toEqual(["0100007F"]);
  }
  const page = await request("/", { headers: {} });
  expect(page.headers["content-security-policy"]).toMatch(
    /^default-src 'none'; script-src 'self';/,
  );
  expect(page.headers["content-security-policy"]).not.toMatch(/unsafe|https?:|\*/);
  expect(page.headers["referrer-policy"]).toBe("no-referrer");
  expect(page.text).not.toContain(token);

  const items = await api("items");
  expect(items.headers["content-type"]).toMatch(/^application\/json/);
  expect(items.headers["x-content-type-options"]).toBe("nosniff");
  expect(items.json().data[0].title).toBe(title);
});

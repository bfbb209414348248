import { randomUUID } from "node:crypto";
import { inject } from "vitest";
import { createProject, until } from "../support/project.ts";
import { PASSWORD } from "./start-gitea.ts";

const { url, tokens } = inject("gitea" as never) as any;

/** Calls Gitea's API as this user. */
export async function call(user: string, route: string, body?: object) {
  const [method, path] = route.split(" ");
  const response = await fetch(`${url}/api/v1${path}`, {
    method,
    headers: { authorization: `token ${tokens[user]}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
  return text ? JSON.parse(text) : undefined;
}

/** A project whose `origin` is a new repository on Gitea, with `main` pushed. */
export async function projectOnGitea(
  options: Parameters<typeof createProject>[0] = {},
  organization?: string,
) {
  const project = createProject(options);
  const name = randomUUID();
  const repository = `${organization ?? "owner"}/${name}`;
  const api = (route: string, body?: object, user = "owner") =>
    call(user, route.replace(" ", ` /repos/${repository}`), body);
  await call("owner", organization ? `POST /orgs/${organization}/repos` : "POST /user/repos", {
    name,
    default_branch: "main",
  });
  await api("PUT /collaborators/writer", { permission: "write" });
  await api("PUT /collaborators/reader", { permission: "read" });

  const withLogin = `${url.replace("//", `//owner:${tokens.owner}@`)}/${repository}.git`;
  project.git("remote", "add", "origin", `${url}/${repository}.git`);
  project.git("push", "--quiet", withLogin, "main");
  Object.assign(project.env, { GITEA_SERVER_URL: url, GITEA_TOKEN: tokens.owner });
  // Gitea takes in a push from a queue.
  await until(async () => !(await api("GET ")).empty);

  return {
    ...project,
    api,
    tokens,
    withLogin,
    page: `${url}/${repository}`,
    /** Oldest first. */
    async pulls() {
      const all: any[] = [];
      for (let page = 1; ; page++) {
        const some = await api(`GET /pulls?state=all&page=${page}`);
        if (some.length === 0) return all.toSorted((one, other) => one.number - other.number);
        all.push(...some);
      }
    },
    pushed: (ref: string) => project.git("ls-remote", "origin", ref).split("\t")[0],
    commentOn: (number: number, path: string, body: string, user = "writer") =>
      api(
        `POST /pulls/${number}/reviews`,
        { event: "COMMENT", comments: [{ path, body, new_position: 1 }] },
        user,
      ),
    setStatus: (commit: string, state: string, description = "") =>
      api(`POST /statuses/${commit}`, { context: "ci/test", state, description }),
    merge: (number: number, style = "merge") =>
      until(() =>
        api(`POST /pulls/${number}/merge`, { Do: style, delete_branch_after_merge: true }).then(
          () => true,
          // Until it has worked out whether the branch can be merged.
          (error) => (/try again later/i.test(error.message) ? false : Promise.reject(error)),
        ),
      ),
    /** The API cannot resolve a thread, so this signs in and does it as the web page does. */
    async resolve(commentId: number) {
      const cookies = new Map<string, string>();
      const visit = async (path: string, form?: Record<string, string>) => {
        const response = await fetch(url + path, {
          method: form ? "POST" : "GET",
          redirect: "manual",
          headers: { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") },
          body: form && new URLSearchParams({ ...form, _csrf: cookies.get("_csrf") ?? "" }),
        });
        for (const cookie of response.headers.getSetCookie())
          cookies.set(...(cookie.split(/[=;]/, 2) as [string, string]));
        if (response.status >= 400) throw new Error(`${path}: ${response.status}`);
      };
      await visit("/user/login", { user_name: "owner", password: PASSWORD });
      await visit(`/${repository}`);
      await visit(`/${repository}/issues/resolve_conversation`, {
        origin: "timeline",
        action: "Resolve",
        comment_id: String(commentId),
      });
    },
  };
}

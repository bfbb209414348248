import { setTimeout as delay } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import * as z from "zod";
import { firstOf, timeLimit } from "../../agent/abort-signals.ts";
import type { Login } from "../login.ts";
import { ForgeError } from "./forge-error.ts";

const TIME_LIMIT_MS = 60_000;
const LONGEST_PAUSE_MS = 90_000;
const TRIES = 3;

export interface ClientOptions {
  notify: (message: string) => void;
  signal?: AbortSignal;
}

type Parameters = Record<string, unknown>;

export type Client = ReturnType<typeof createClient>;

/** A route is a method and a path below the repository's, such as `GET /pulls/{number}`. */
export function createClient(login: Login, { notify, signal }: ClientOptions) {
  const octokit = new Octokit({ auth: login.token, baseUrl: apiOf(login), userAgent: "rauf" });
  const pageSize = login.kind === "github" ? { per_page: 100 } : { limit: 50 };

  async function patiently<T>(what: string, call: (signal: AbortSignal) => Promise<T>) {
    for (let tries = 1; ; tries++) {
      try {
        return await call(firstOf(timeLimit(TIME_LIMIT_MS), signal));
      } catch (cause) {
        signal?.throwIfAborted();
        const error = new ForgeError(login, what, cause);
        // A write that got no answer may have happened.
        const isSafe = error.isRateLimit || what.startsWith("GET");
        const pause = error.retryInMs ?? Infinity;
        if (!isSafe || pause > LONGEST_PAUSE_MS || tries === TRIES) throw error;
        if (error.isRateLimit)
          notify(
            `${login.server} limits the rate of requests. Waiting ${Math.ceil(pause / 1000)} s.`,
          );
        await delay(pause, undefined, { signal });
      }
    }
  }

  function send<T>(route: string, schema: z.ZodType<T>, parameters: Parameters, options = {}) {
    const { owner, repo } = login;
    const fullRoute = route.replace(" ", " /repos/{owner}/{repo}");
    return patiently(route, async (signal) => {
      const request = { signal, ...options };
      const { data, headers } = await octokit.request(fullRoute, {
        owner,
        repo,
        ...parameters,
        request,
      });
      return { data: schema.parse(data), headers };
    });
  }

  return {
    request: async <T>(route: string, schema: z.ZodType<T>, parameters: Parameters = {}) =>
      (await send(route, schema, parameters)).data,

    stream: async (route: string, parameters: Parameters) =>
      (
        await send(route, z.instanceof(ReadableStream), parameters, {
          parseSuccessResponseBody: false,
        })
      ).data,

    /**
     * Counts the pages itself. Gitea gives some lists a total and no link to the next page, and a
     * link could lead the token to another host.
     */
    async list<T>(
      route: string,
      schema: z.ZodType<T[]>,
      parameters: Parameters = {},
      isEnough = (_entry: T) => false,
    ) {
      const all: T[] = [];
      for (let page = 1; ; page++) {
        const { data, headers } = await send(route, schema, { ...parameters, ...pageSize, page });
        all.push(...data);
        const hasMore =
          headers.link?.includes('rel="next"') || all.length < Number(headers["x-total-count"]);
        if (!hasMore || data.length === 0 || data.some(isEnough)) return all;
      }
    },

    graphql: <T>(query: string, schema: z.ZodType<T>, variables: Parameters) =>
      patiently("POST /graphql", async (signal) =>
        schema.parse(await octokit.graphql(query, { ...variables, request: { signal } })),
      ),
  };
}

function apiOf({ kind, server }: Login): string {
  if (kind === "gitea") return `${server}/api/v1`;
  const hasApiHost = /^https:\/\/(github\.com|[^/]+\.ghe\.com)$/.test(server);
  return hasApiHost ? server.replace("//", "//api.") : `${server}/api/v3`;
}

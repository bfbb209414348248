import * as z from "zod";
import { messageOf, RaufError } from "../../../schemas/error.ts";
import { oneLine } from "../../../schemas/text.ts";
import type { Login } from "../login.ts";

const OUTAGE_PAUSE_MS = 1000;
/** What GitHub asks for when it names no time. */
const RATE_LIMIT_PAUSE_MS = 60_000;

const headersSchema = z.record(z.string(), z.string());

const answerSchema = z.union([
  z
    .object({ response: z.object({ status: z.number(), headers: headersSchema }) })
    .transform(({ response }) => response),
  // GraphQL reports its errors in an answer that succeeded.
  z
    .object({ errors: z.array(z.unknown()), headers: headersSchema })
    .transform(({ headers }) => ({ status: 200, headers })),
]);

/** A request that failed. It keeps nothing of the request, which holds the token. */
export class ForgeError extends RaufError {
  /** Absent when no answer came. */
  readonly status: number | undefined;
  readonly isRateLimit: boolean;
  /** Absent when waiting would not help. */
  readonly retryInMs: number | undefined;

  constructor(login: Login, route: string, cause: unknown) {
    const { status, headers = {} } = answerSchema.safeParse(cause).data ?? {};
    const said = oneLine(messageOf(cause).replaceAll(login.token, "[redacted]"), 300);
    const limitedMs = rateLimitOf(status, headers, said);
    const isUnreadable = cause instanceof z.ZodError;
    const message = isUnreadable
      ? `${login.server} gave an answer to ${route} that is not ${login.kind === "github" ? "GitHub" : "Gitea"}'s. Check the server's address.`
      : explain(login, { route, status, said, limitedMs });
    const isOutage = !isUnreadable && (status ?? 500) >= 500;
    const retryInMs = limitedMs ?? (isOutage ? OUTAGE_PAUSE_MS : undefined);
    super("IO_ERROR", message, { status, retryInMs });
    this.status = status;
    this.isRateLimit = limitedMs !== undefined;
    this.retryInMs = retryInMs;
  }
}

/** For `catch`: gives `undefined` where the forge answered with one of these statuses. */
export function ifRefused(...statuses: number[]) {
  return (error: unknown): undefined => {
    const isExpected =
      error instanceof ForgeError && !error.isRateLimit && statuses.includes(error.status ?? 0);
    if (!isExpected) throw error;
  };
}

function rateLimitOf(status: number | undefined, headers: Record<string, string>, said: string) {
  if (status !== 429 && !(status !== undefined && /rate limit/i.test(said))) return undefined;
  const resetInMs = Number(headers["x-ratelimit-reset"]) * 1000 - Date.now();
  const named = headers["x-ratelimit-remaining"] === "0" ? resetInMs : NaN;
  return Math.max(1000, Number(headers["retry-after"]) * 1000 || named || RATE_LIMIT_PAUSE_MS);
}

function explain(
  { server, owner, repo, variable }: Login,
  {
    route,
    status,
    said,
    limitedMs,
  }: { route: string; said: string; status?: number; limitedMs?: number },
): string {
  if (limitedMs !== undefined) {
    return `${server} limits the rate of requests. Run the command again in ${Math.ceil(limitedMs / 60_000)} min.`;
  }
  const token = variable ? `the token in ${variable}` : "the login of gh";
  if (status === 401) {
    const renew = variable
      ? "Set a new one, and run the command again."
      : `Run: gh auth login --hostname ${new URL(server).host}`;
    return `${server} does not accept ${token}. It may have expired. ${renew}`;
  }
  if (status === undefined || status >= 500) {
    return `${server} did not answer ${route}: ${said}. Run the command again when it is back.`;
  }
  const next = [403, 404].includes(status)
    ? `Check that ${token} may read and write the code, issues and pull requests of ${owner}/${repo}.`
    : "Correct that, and run the command again.";
  return `${server} refused ${route} with ${status}: ${said}. ${next}`;
}

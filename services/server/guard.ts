// The server can start programs. Every web page that the user has open can send it requests, and so
// can every other user of the machine.
import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { refuse } from "./reply.ts";

export const strictHeaders = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    workerSrc: ["'self'"],
    styleSrc: ["'self'"],
    imgSrc: ["'self'"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
});

/** `Host` gives away a foreign name that resolves to this machine, and `Origin` a foreign page. */
export function ownOriginOnly(port: number): MiddlewareHandler {
  const hosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  return async (c, next) => {
    const { host = "", origin } = c.req.header();
    if (hosts.includes(host) && (origin === undefined || origin === `http://${host}`))
      return next();
    return refuse(c, 403, "FORBIDDEN", `This server answers only its own page, at ${hosts[0]}.`);
  };
}

/** A browser's `EventSource` cannot set a header, so the token may also be in the query. */
export function tokenRequired(token: string): MiddlewareHandler {
  return async (c, next) => {
    const bearer = /^Bearer (.+)$/.exec(c.req.header("authorization") ?? "")?.[1];
    if (timingSafeEqual(digest(bearer ?? c.req.query("token") ?? ""), digest(token))) return next();
    return refuse(
      c,
      401,
      "UNAUTHORIZED",
      "The token is missing or out of date. Open the whole address that rauf printed. The dashboard's is shown by: rauf server status",
    );
  };
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

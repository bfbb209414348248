import type { Actions, ApiReply } from "../../../schemas/dashboard.ts";

export type Query = Record<string, string | number | undefined>;

const token = new URLSearchParams(location.search).get("token") ?? "";

export function toSearch(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

export function apiUrl(name: string, query: Query): string {
  return `/api/${name}?${toSearch({ ...query, token })}`;
}

/** Gives the reply's data, or throws its message. */
export async function postAction<Name extends keyof Actions>(
  name: Name,
  query: Query,
  body: object = {},
): Promise<Actions[Name]> {
  const request = { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(apiUrl(name, query), request).catch(() => {
    throw new Error("The server does not answer. Start it again, and open the address it prints.");
  });
  const reply: ApiReply<Actions[Name]> = await response.json();
  if ("error" in reply) throw new Error(reply.error.message);
  return reply.data;
}

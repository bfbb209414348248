import { randomUUID } from "node:crypto";

export interface Tool {
  name: string;
  schema?: JsonSchema;
  /** Codex has tools that take source code instead of JSON. */
  freeform?: boolean;
  namespace?: string;
}

export interface JsonSchema {
  type?: string | string[];
  anyOf?: JsonSchema[];
  enum?: unknown[];
  required?: string[];
  properties?: Record<string, JsonSchema>;
}

/** A request to the model, whichever vendor's API it was made in. */
export interface ModelRequest {
  /** Each piece of text in the conversation so far. */
  texts: { role: string; text: string }[];
  tools: Tool[];
  /** How many tool calls have been answered so far. */
  step: number;
  /** The shape that the reply must have, when the agent asks for JSON. */
  replySchema?: JsonSchema;
}

export interface Reply {
  text?: string;
  call?: { tool: Tool; input: unknown };
  /** The model declines to answer. */
  refuses?: boolean;
}

export type Fault = "limit-5h" | "limit-7d" | "bad-login" | "outage" | "unknown-model";

/** The errors that are sent in the same words by every API. */
export const REJECTIONS = {
  "content-filter": [400, "Output blocked by content filtering policy"],
  "unheard-of": [400, "The zebra has declined this one."],
  "not-in-plan": [403, "Your plan does not include this product. Upgrade to Pro to use it."],
} as const;

export interface HttpError {
  status: number;
  body: object;
  headers?: Record<string, string>;
}

/** One vendor's API. The errors imitate the vendor's; they are not captures. */
export interface Dialect {
  route: RegExp;
  read(body: unknown): ModelRequest;
  whole(reply: Reply, model: string): object;
  stream(reply: Reply, model: string): object[];
  error(fault: Fault, model: string): HttpError;
  rejection(status: number, message: string): HttpError;
}

/** The texts of one message. */
export const textsOf = (role: string | undefined, parts: { text?: string }[]) =>
  parts.flatMap(({ text }) => (text ? [{ role: role ?? "user", text }] : []));

/** What every reply is said to have used. */
export const TOKENS = { input: 100, output: 30 };

/** How far off each window's reset is, in seconds. */
export const RESET_IN = { "limit-5h": 2 * 3600, "limit-7d": 3 * 86_400 };

export const newId = (prefix: string) => `${prefix}_${randomUUID().replaceAll("-", "")}`;

export const inSeconds = (seconds: number) => Math.floor(Date.now() / 1000) + seconds;

/** Text is sent in two pieces that part inside the signal, as a real model's may. */
export const pieces = (text: string) => [text.slice(0, -3), text.slice(-3)];

import * as z from "zod";
import {
  type Dialect,
  type HttpError,
  inSeconds,
  type JsonSchema,
  newId,
  type Reply,
  RESET_IN,
  textsOf,
  TOKENS,
} from "./dialect.ts";

const tool = z.object({
  type: z.string(),
  name: z.string().default(""),
  parameters: z.custom<JsonSchema>().optional(),
});
const tools = z.array(tool.extend({ tools: z.array(tool).optional() })).default([]);

const requestSchema = z.object({
  tools,
  input: z.array(
    z.object({
      type: z.string().default(""),
      role: z.string().optional(),
      content: z.array(z.object({ text: z.string().optional() })).catch([]),
      tools,
    }),
  ),
});

/** The Responses API. */
export const openai: Dialect = {
  route: /\/responses$/,

  read(body) {
    const request = requestSchema.parse(body);
    const offered = [request, ...request.input].flatMap((holder) => holder.tools);
    return {
      texts: request.input.flatMap((each) => textsOf(each.role, each.content)),
      tools: offered.flatMap((group) =>
        (group.tools ?? [group]).map(({ name, type, parameters }) => ({
          name,
          schema: parameters,
          freeform: type === "custom",
          namespace: group.tools && group.name,
        })),
      ),
      step: request.input.filter(({ type }) => type.endsWith("call_output")).length,
    };
  },

  whole: response,

  stream(reply, model) {
    const complete = response(reply, model);
    return [
      { type: "response.created", response: { id: complete.id } },
      ...complete.output.map((item) => ({ type: "response.output_item.done", item })),
      { type: `response.${complete.status}`, response: complete },
    ];
  },

  rejection: (status, text) => error(status, "invalid_request_error", text),

  error(fault, model) {
    if (fault === "bad-login") return error(401, "invalid_api_key", "Incorrect API key provided.");
    if (fault === "outage")
      return error(503, "server_is_overloaded", "The servers are overloaded.");
    if (fault === "unknown-model")
      return error(404, "model_not_found", `The model \`${model}\` does not exist.`);
    const facts = { plan_type: "plus", resets_at: inSeconds(RESET_IN[fault]) };
    return error(429, "usage_limit_reached", "The usage limit has been reached", facts);
  },
};

function response({ text, call, refuses }: Reply, model: string) {
  const output: object[] = [];
  if (text) {
    output.push({
      type: "message",
      id: newId("msg"),
      role: "assistant",
      content: [{ type: "output_text", text }],
    });
  }
  if (call) {
    const { name, namespace, freeform } = call.tool;
    const payload = freeform
      ? { type: "custom_tool_call", input: call.input }
      : { type: "function_call", arguments: JSON.stringify(call.input) };
    output.push({ ...payload, id: newId("fc"), call_id: newId("call"), name, namespace });
  }
  const usage = {
    input_tokens: TOKENS.input,
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  const ending = refuses
    ? { status: "incomplete", incomplete_details: { reason: "content_filter" } }
    : { status: "completed" };
  return { id: newId("resp"), ...ending, model, output, usage };
}

function error(status: number, code: string, message: string, facts = {}): HttpError {
  return { status, body: { error: { type: code, code, message, ...facts } } };
}

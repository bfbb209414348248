import * as z from "zod";
import {
  type Dialect,
  type HttpError,
  inSeconds,
  type JsonSchema,
  newId,
  pieces,
  type Reply,
  RESET_IN,
  textsOf,
  TOKENS,
} from "./dialect.ts";

const part = z.object({ type: z.string(), text: z.string().optional() });
const content = z.union([z.array(part), z.string().transform((text) => [{ type: "text", text }])]);

const requestSchema = z.object({
  messages: z.array(z.object({ role: z.string(), content })),
  tools: z
    .array(z.object({ name: z.string(), input_schema: z.custom<JsonSchema>().optional() }))
    .default([]),
});

export const anthropic: Dialect = {
  route: /\/messages$/,

  read(body) {
    const { messages, tools } = requestSchema.parse(body);
    const parts = messages.filter(({ role }) => role === "user").flatMap((each) => each.content);
    return {
      texts: messages.flatMap((each) => textsOf(each.role, each.content)),
      tools: tools.map(({ name, input_schema: schema }) => ({ name, schema })),
      step: parts.filter(({ type }) => type === "tool_result").length,
    };
  },

  whole: message,

  stream(reply, model) {
    const { content: blocks, stop_reason, ...head } = message(reply, model);
    return [
      { type: "message_start", message: { ...head, content: [], stop_reason: null } },
      ...blocks.flatMap((block, index) => {
        const [empty, deltas] =
          block.text !== undefined
            ? [{ text: "" }, pieces(block.text).map((text) => ({ type: "text_delta", text }))]
            : [
                { input: {} },
                [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }],
              ];
        return [
          { type: "content_block_start", index, content_block: { ...block, ...empty } },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ];
      }),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: head.usage },
      { type: "message_stop" },
    ];
  },

  rejection: (status, text) =>
    error(status, status === 403 ? "permission_error" : "invalid_request_error", text),

  error(fault, model) {
    if (fault === "bad-login") return error(401, "authentication_error", "invalid x-api-key");
    if (fault === "outage") return error(529, "overloaded_error", "Overloaded");
    if (fault === "unknown-model") return error(404, "not_found_error", `model: ${model}`);
    const wait = `Please wait ${RESET_IN[fault] / 3600} hours for your limit to reset.`;
    return {
      ...error(429, "rate_limit_error", `You've hit your usage limit. ${wait}`),
      headers: usageHeaders(fault, 1),
    };
  },
};

/** How Anthropic reports the use of a subscription's window. */
export function usageHeaders(
  window: keyof typeof RESET_IN,
  utilization: number,
  reset = inSeconds(RESET_IN[window]),
) {
  const [short, claim] = window === "limit-5h" ? ["5h", "five_hour"] : ["7d", "seven_day"];
  const status = utilization < 1 ? "allowed_warning" : "rejected";
  const fields = {
    status,
    reset,
    "representative-claim": claim,
    "overage-status": "rejected",
    [`${short}-status`]: status,
    [`${short}-reset`]: reset,
    [`${short}-utilization`]: utilization,
    [`${short}-surpassed-threshold`]: 0.9,
  };
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => [
      `anthropic-ratelimit-unified-${name}`,
      `${value}`,
    ]),
  );
}

function message({ text, call, refuses }: Reply, model: string) {
  return {
    id: newId("msg"),
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(text ? [{ type: "text", text }] : []),
      ...(call
        ? [{ type: "tool_use", id: newId("toolu"), name: call.tool.name, input: call.input }]
        : []),
    ],
    stop_reason: refuses ? "refusal" : call ? "tool_use" : "end_turn",
    usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  };
}

function error(status: number, type: string, text: string): HttpError {
  return { status, body: { type: "error", error: { type, message: text } } };
}

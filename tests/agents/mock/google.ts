import * as z from "zod";
import {
  type Dialect,
  type HttpError,
  type JsonSchema,
  pieces,
  type Reply,
  textsOf,
  TOKENS,
} from "./dialect.ts";

const schema = z.custom<JsonSchema>().optional();
const part = z.object({ text: z.string().optional(), functionResponse: z.unknown().optional() });
const declaration = z.object({ name: z.string(), parametersJsonSchema: schema });

const requestSchema = z.object({
  contents: z.array(z.object({ role: z.string().optional(), parts: z.array(part) })),
  tools: z.array(z.object({ functionDeclarations: z.array(declaration).default([]) })).default([]),
  generationConfig: z.object({ responseJsonSchema: schema }).optional(),
});

export const google: Dialect = {
  route: /generateContent$/i,

  read(body) {
    const { contents, tools, generationConfig } = requestSchema.parse(body);
    const parts = contents.filter(({ role }) => role === "user").flatMap((turn) => turn.parts);
    return {
      texts: contents.flatMap((turn) => textsOf(turn.role, turn.parts)),
      tools: tools
        .flatMap((group) => group.functionDeclarations)
        .map(({ name, parametersJsonSchema }) => ({ name, schema: parametersJsonSchema })),
      step: parts.filter(({ functionResponse }) => functionResponse).length,
      replySchema: generationConfig?.responseJsonSchema,
    };
  },

  whole: candidates,

  stream(reply) {
    const [first, last] = pieces(reply.text ?? "");
    const opening = { candidates: [{ content: { role: "model", parts: [{ text: first }] } }] };
    return [...(first ? [opening] : []), candidates({ ...reply, text: last })];
  },

  rejection: (status, text) =>
    error(status, status === 403 ? "PERMISSION_DENIED" : "INVALID_ARGUMENT", text),

  error(fault, model) {
    if (fault === "bad-login")
      return error(401, "UNAUTHENTICATED", "Request had invalid authentication credentials.");
    if (fault === "outage") return error(503, "UNAVAILABLE", "The model is overloaded.");
    if (fault === "unknown-model") return error(404, "NOT_FOUND", `models/${model} is not found.`);
    const violations = [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }];
    const details = [{ "@type": "type.googleapis.com/google.rpc.QuotaFailure", violations }];
    return error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota.", details);
  },
};

function candidates({ text, call, refuses }: Reply) {
  const parts = [
    ...(text ? [{ text }] : []),
    ...(call ? [{ functionCall: { name: call.tool.name, args: call.input } }] : []),
  ];
  return {
    candidates: [{ finishReason: refuses ? "SAFETY" : "STOP", content: { role: "model", parts } }],
    usageMetadata: {
      promptTokenCount: TOKENS.input,
      candidatesTokenCount: TOKENS.output,
      totalTokenCount: TOKENS.input + TOKENS.output,
    },
  };
}

function error(code: number, status: string, message: string, details?: object[]): HttpError {
  return { status: code, body: { error: { code, status, message, details } } };
}

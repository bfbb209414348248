import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { anthropic } from "./anthropic.ts";
import { type ModelRequest, REJECTIONS } from "./dialect.ts";
import { google } from "./google.ts";
import { openai } from "./openai.ts";
import { replyTo, type Step } from "./steps.ts";

export interface SeenRequest extends ModelRequest {
  /** All that the user's side has said. */
  prompt: string;
  model: string;
  /** Every key and token that came with it. */
  credentials: string[];
  body: unknown;
}

/** The turns of one conversation. The last one repeats. */
export type Script = (request: SeenRequest) => Step[];

const envelopeSchema = z.object({ model: z.string().optional(), stream: z.boolean().optional() });

/** A scripted model on loopback, which speaks the APIs of Anthropic, OpenAI and Google. */
export async function startMockModel(script: Script) {
  const requests: SeenRequest[] = [];

  async function answer(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [route = ""] = (incoming.url ?? "").split("?");
    const dialect = [anthropic, openai, google].find((each) => each.route.test(route));
    if (!dialect || incoming.method !== "POST") {
      // On 426 Codex gives up its WebSocket at once.
      return send(response, incoming.headers.upgrade ? 426 : 404, {});
    }
    const body = await json(incoming);
    const envelope = envelopeSchema.parse(body);
    const model = envelope.model ?? /models\/([^:]+)/.exec(route)?.[1] ?? "";
    const { authorization, "x-api-key": key, "x-goog-api-key": googleKey } = incoming.headers;
    const read = dialect.read(body);
    const request = {
      ...read,
      prompt: read.texts.flatMap(({ role, text }) => (role === "user" ? text : [])).join("\n"),
      model,
      credentials: [key, googleKey, authorization].flatMap((each) => each ?? []),
      body,
    };
    requests.push(request);

    const steps = script(request);
    const step = steps[request.step] ?? steps.at(-1) ?? {};
    const rejection = step.rejection && REJECTIONS[step.rejection];
    const error = rejection
      ? dialect.rejection(rejection[0], rejection[1])
      : step.fault && dialect.error(step.fault, model);
    if (error) {
      // Agents that heed this header use up their retries at once, instead of in minutes.
      return send(response, error.status, error.body, {
        "retry-after-ms": "1",
        ...error.headers,
        ...step.headers,
      });
    }
    const reply = replyTo(request, step);
    if (!envelope.stream && !route.includes(":stream")) {
      return send(response, 200, dialect.whole(reply, model), step.headers);
    }
    response.writeHead(200, { "content-type": "text/event-stream", ...step.headers });
    response.end(dialect.stream(reply, model).map(frame).join(""));
  }

  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => {
      send(response, 400, { error: { message: `The mock failed: ${error}` } });
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = z.object({ port: z.number() }).parse(server.address());
  return {
    url: `http://127.0.0.1:${port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

function send(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(body));
}

function frame(event: object): string {
  const name = "type" in event ? `event: ${String(event.type)}\n` : "";
  return `${name}data: ${JSON.stringify(event)}\n\n`;
}

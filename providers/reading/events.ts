import * as z from "zod";
import type { Observation } from "../provider.ts";

type Reader = (event: unknown) => Observation[];

/** A reader that hands each value to the one for its `type`. Other values say nothing. */
export function byType(readers: Record<string, Reader>): Reader {
  const known = new Map<unknown, Reader>(Object.entries(readers));
  return (event) =>
    (event instanceof Object && "type" in event && known.get(event.type)?.(event)) || [];
}

/** A reader for values that have these fields. */
export function on<Shape extends z.ZodRawShape>(
  shape: Shape,
  read: (event: z.infer<z.ZodObject<Shape>>) => Observation | Observation[],
): Reader {
  const schema = z.object(shape);
  return (event) => {
    const { data } = schema.safeParse(event);
    const seen = data ? read(data) : [];
    return Array.isArray(seen) ? seen : [seen];
  };
}

/** A field that an agent may leave out, set to null, or change the type of. */
export function maybe<Schema extends z.ZodType>(schema: Schema) {
  return schema.optional().catch(undefined);
}

export const count = z.number().default(0).catch(0);

/** A tool's output, which is text or a list of parts. */
export const toolOutput = maybe(
  z.union([
    z.string(),
    z
      .array(z.object({ text: z.string().catch("") }))
      .transform((parts) => parts.map((part) => part.text).join("\n")),
  ]),
);

/** One whole message of the main agent. */
export function said(text: string): Observation[] {
  return text ? [{ kind: "text", text: `${text}\n` }] : [];
}

/** A reader for events that have the conversation's name in this field. */
export function conversationIn(field: string): Reader {
  return on({ [field]: z.string() }, (event) => ({
    kind: "conversation",
    name: event[field] ?? "",
  }));
}

/** Tokens as OpenAI and Google count them: the input includes what was cached. */
export const tokenCounts = z
  .object({ input_tokens: count, output_tokens: count })
  .transform((used) => ({ inputTokens: used.input_tokens, outputTokens: used.output_tokens }));

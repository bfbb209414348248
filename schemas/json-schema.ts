import * as z from "zod";

/** The JSON Schema of a file or an output. It allows unknown keys, as every reader must. */
export function jsonSchemaOf(schema: z.ZodType, title: string): object {
  const { $schema, ...rest } = z.toJSONSchema(schema, { target: "draft-7", io: "input" });
  return { $schema, title, ...rest };
}

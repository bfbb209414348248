import * as z from "zod";
import { backlogSchema } from "./backlog.ts";

/** The name by which other tools know the backlog's format. Nothing is fetched from it. */
const BACKLOG_ID =
  "https://raw.githubusercontent.com/garygentry/rauf/main/schemas/backlog.schema.json";

/** The JSON Schema of a file or an output. It allows unknown keys, as every reader must. */
export function jsonSchemaOf(schema: z.ZodType, title: string): object {
  const { $schema, ...rest } = z.toJSONSchema(schema, { target: "draft-7", io: "input" });
  return { $schema, ...(schema === backlogSchema && { $id: BACKLOG_ID }), title, ...rest };
}

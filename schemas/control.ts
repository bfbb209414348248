import * as z from "zod";

/** What a person can say to a loop. */
export const controlEventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("RESUME") }),
  z.object({ type: z.literal("CANCEL"), now: z.boolean() }),
  z.object({ type: z.literal("ANSWER"), itemId: z.string(), text: z.string() }),
]);

export type ControlEvent = z.infer<typeof controlEventSchema>;

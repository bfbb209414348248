import * as z from "zod";
import { loopEventSchema } from "../../schemas/events.ts";
import { runFlagsSchema } from "../../schemas/run-options.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { spawnDetached } from "../process/spawn-detached.ts";

/** What `rauf loop background` reads on stdin. Answers are too long, and too private, for argv. */
export const detachedRequestSchema = z.object({
  verb: z.enum(["run", "resume"]),
  flags: runFlagsSchema,
  answers: z.array(z.object({ itemId: z.string(), text: z.string() })).optional(),
  inspect: z.boolean().optional(),
});

const replySchema = z.discriminatedUnion("started", [
  z.object({
    started: z.literal(true),
    pid: z.int(),
    /** What the run had said by the time it had started. */
    events: z.array(loopEventSchema),
    inspectorUrl: z.string().optional(),
  }),
  z.object({
    started: z.literal(false),
    reason: z.enum(["all_items_done", "no_eligible_items", "loop_is_live"]),
  }),
]);

export type DetachedRequest = z.infer<typeof detachedRequestSchema> & { paths: BacklogPaths };
export type DetachedReply = z.infer<typeof replySchema>;

/** `startRun` in a process that outlives this one. Returns once the run has started, or throws its refusal. */
export function startDetached({ paths, ...request }: DetachedRequest): Promise<DetachedReply> {
  const args = ["loop", "background", paths.projectPath, "--backlog", paths.root];
  return spawnDetached(args, replySchema, JSON.stringify(request));
}

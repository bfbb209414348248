import * as z from "zod";
import type { SavedRun } from "../journal/state-file.ts";

/** Only a snapshot of format version 1 has `setupCommand`. */
const unfinishedReviewSchema = z.object({
  context: z.object({
    options: z.object({ review: z.enum(["fix", "only", "alone"]), setupCommand: z.string() }),
    review: z.object({ stage: z.string().refine((stage) => stage !== "finished") }),
    unreviewed: z.array(z.string()),
    completedItems: z.array(z.string()),
  }),
});

/** Such a snapshot is never restored, but it alone says which items still await their review. */
export function withReviewDebt(saved: SavedRun | undefined, landed: string[]) {
  const context = unfinishedReviewSchema.safeParse(saved?.state?.snapshot).data?.context;
  if (!saved?.state || !context) return saved;
  const completedItems = [
    ...new Set([...context.unreviewed, ...context.completedItems, ...landed]),
  ];
  return { ...saved, state: { ...saved.state, reviewPending: true, completedItems } };
}

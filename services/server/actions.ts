import type { Context } from "hono";
import * as z from "zod";
import { itemSchema } from "../../schemas/backlog.ts";
import { controlEventSchema } from "../../schemas/control.ts";
import type { Actions } from "../../schemas/dashboard.ts";
import { RaufError } from "../../schemas/error.ts";
import { runFlagsSchema } from "../../schemas/run-options.ts";
import { addItems } from "../backlog/add-items.ts";
import { editItem } from "../backlog/edit-item.ts";
import { reworkItem } from "../backlog/rework.ts";
import { unblockItems } from "../backlog/unblock.ts";
import { planRejection, rejectItem } from "../morning/reject.ts";
import { branchStatus } from "../report/branch-status.ts";
import { explainUnfinished } from "../report/unfinished.ts";
import { resumeLoop, sendControl } from "../run/send-control.ts";
import { startDetached } from "../run/start-detached.ts";
import type { OpenBacklog } from "./open-backlog.ts";
import { readBody, readWord } from "./reply.ts";

const { type, priority, description, acceptanceCriteria, dependsOn, notes } = itemSchema.shape;
const title = z.string().regex(/\S/, "must not be blank");
const editSchema = z
  .strictObject({ title, type, priority, description, acceptanceCriteria, dependsOn, notes })
  .partial();
const draftSchema = editSchema.extend({ title });
const reworkSchema = z.strictObject({ feedback: z.string() });
const rejectSchema = z.strictObject({ reason: z.string(), dryRun: z.boolean() }).partial();

// No flag that carries a command or lifts a check: those are for the command line.
const startSchema = runFlagsSchema
  .pick({ agent: true, model: true, parallel: true, iterations: true, maxCost: true, review: true })
  .strict();

type BacklogActions = {
  [Name in Exclude<keyof Actions, "theme">]: (
    backlog: OpenBacklog,
    c: Context,
  ) => Promise<Actions[Name]>;
};

/** What can be done to one backlog. */
export const ACTIONS: BacklogActions = {
  async add({ store }, c) {
    const [item] = await addItems(store, [await readBody(c, draftSchema)]);
    return item;
  },

  edit: async ({ store }, c) => editItem(store, readWord(c, "id"), await readBody(c, editSchema)),

  unblock: ({ store }, c) => unblockItems(store, readWord(c, "id")),

  rework: async ({ store }, c) =>
    reworkItem(store, readWord(c, "id"), (await readBody(c, reworkSchema)).feedback),

  async reject({ store }, c) {
    const { reason, dryRun } = await readBody(c, rejectSchema);
    const id = readWord(c, "id");
    const { dependents } = await (dryRun
      ? planRejection(store, id)
      : rejectItem(store, id, reason));
    return { dependents: dependents.map((item) => item.id) };
  },

  async start({ paths, store }, c) {
    const flags = await readBody(c, startSchema);
    // A run with nothing to do would only take the place of the last one on the page.
    const { items } = (await branchStatus(store)).read();
    const left = [...explainUnfinished(paths, items).values()];
    if (!left.some(({ outcome }) => outcome === "pending" || outcome === "in_progress")) {
      throw nothingToRun(left.length === 0);
    }
    await startDetached({ paths, verb: "run", flags });
    return { live: true };
  },

  async control({ paths }, c) {
    const event = await readBody(c, controlEventSchema);
    if (event.type === "RESUME") {
      const reply = await resumeLoop(paths);
      if (reply.started || reply.reason === "loop_is_live") return { live: true };
      throw nothingToRun(reply.reason === "all_items_done");
    }
    const { live } = await sendControl(paths, event);
    if (live || event.type === "ANSWER") return { live };
    throw new RaufError(
      "CONFLICT",
      "No loop is running on this backlog, so there is none to stop.",
    );
  },
};

function nothingToRun(allDone: boolean): RaufError {
  const next = allDone ? "None is left to do, so add one." : "Answer or unblock one first.";
  return new RaufError("CONFLICT", `No item can run. ${next}`);
}

import path from "node:path";
import * as z from "zod";
import { type Item, itemSchema } from "../../schemas/backlog.ts";
import { RaufError } from "../../schemas/error.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { readJsonFile } from "../system/json-file.ts";
import { type ItemDraft, itemsFromDrafts } from "../backlog/add-items.ts";
import { findingsError } from "../backlog/dependencies.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { findProblems } from "../backlog/validate.ts";

const proposalSchema = z
  .object(itemSchema.shape)
  .pick({ id: true, type: true, priority: true, title: true, specReferences: true })
  .extend({
    description: z.string().min(1),
    acceptanceCriteria: z.array(z.string().min(1)).min(1),
    dependsOn: z.array(z.string()),
  });

const planSchema = z.object({ items: z.array(proposalSchema) });

export interface Plan {
  drafts: ItemDraft[];
  /** The drafts with the ids that they would get now. */
  items: Item[];
}

/** The last plan that an agent made for this backlog. It is not a file of the project. */
export function savedPlanFile(paths: BacklogPaths): string {
  return path.join(paths.privateDir, "plan.json");
}

/** Reads a plan and checks it against the backlog. Gives `undefined` if the file is not there. */
export function readPlan(store: BacklogStore, file: string): Plan | undefined {
  const plan = readJsonFile(file, planSchema);
  if (!plan) return undefined;
  const backlog = store.read();
  const taken = new Set(backlog.items.map(({ id }) => id));
  // Parsing again drops the fields that a plan may not set, such as `status`.
  const drafts = planSchema.parse(plan).items.map(({ id, ...draft }) => {
    if (taken.has(id)) {
      throw new RaufError("VALIDATION_ERROR", `${file}: the id "${id}" is in use. Choose another.`);
    }
    taken.add(id);
    return { label: id, ...draft };
  });

  const items = itemsFromDrafts(backlog, store.paths, drafts);
  const labelled = items.map((item, index) => ({
    ...item,
    id: drafts[index]?.label ?? item.id,
    dependsOn: [],
  }));
  const findings = findProblems({ ...backlog, items: labelled }, store.paths, { checkSpecs: true });
  if (findings.length > 0) throw findingsError(`${file} is not valid:`, findings);
  return { drafts, items };
}

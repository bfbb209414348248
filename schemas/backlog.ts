import * as z from "zod";
import { ITEM_STATUSES, ITEM_TYPES, PRIORITIES } from "./item-values.ts";

export const itemTypeSchema = z.enum(ITEM_TYPES);
const itemStatusSchema = z.enum(ITEM_STATUSES);
export const prioritySchema = z.literal(PRIORITIES);

// These schemas have no defaults or transforms: a valid file is used as parsed, which keeps its
// key order and its unknown keys when it is written back.
export const itemSchema = z.looseObject({
  id: z.string().min(1),
  type: itemTypeSchema,
  priority: prioritySchema,
  title: z.string().min(1),
  description: z.string(),
  acceptanceCriteria: z.array(z.string()),
  status: itemStatusSchema,
  completedAt: z.string().nullish(),
  blockedReason: z.string().optional(),
  needsHuman: z.boolean().optional(),
  deferred: z.boolean().optional(),
  rejected: z.boolean().optional(),
  rejectedAt: z.string().optional(),
  humanAnswer: z.string().optional(),
  answeredQuestion: z.string().optional(),
  earlierAnswers: z
    .array(z.looseObject({ question: z.string().optional(), answer: z.string() }))
    .optional(),
  rework: z
    .array(
      z.looseObject({
        feedback: z.string(),
        at: z.string().optional(),
        commit: z.string().optional(),
        externalId: z.string().optional(),
      }),
    )
    .optional(),
  parkedWork: z.string().optional(),
  dependsOn: z.array(z.string()).optional(),
  dependencies: z.array(z.string()).optional(),
  notes: z.string().optional(),
  estimatedIterations: z.int().positive().optional(),
  model: z.string().optional(),
  effort: z.string().optional(),
  provider: z.string().optional(),
  agent: z.string().optional(),
  agentDelegation: z
    .looseObject({
      recommendedConcurrency: z.int().min(2).optional(),
      strategy: z.string().optional(),
      subtasks: z.array(z.string()).optional(),
    })
    .optional(),
  specReferences: z.array(z.string()).optional(),
  source: z.enum(["human", "review"]).optional(),
  reviewBatch: z.string().optional(),
  externalId: z.string().optional(),
});

export const backlogSchema = z.looseObject({
  $schema: z.string().optional(),
  schemaVersion: z.string().optional(),
  project: z.string(),
  description: z.string(),
  items: z.array(itemSchema),
});

export const archiveMonthSchema = z.looseObject({ month: z.string(), items: z.array(itemSchema) });

export type Item = z.infer<typeof itemSchema>;
export type ItemStatus = z.infer<typeof itemStatusSchema>;
export type Backlog = z.infer<typeof backlogSchema>;
export type ArchiveMonth = z.infer<typeof archiveMonthSchema>;

import * as z from "zod";
import { itemSchema } from "./backlog.ts";

const texts = z.array(z.string()).default([]);

/** What is known about some work besides its files. It is kept in the message of the work's commit. */
export const workFactsSchema = z.object({
  itemId: z.string(),
  /** Checksums of the item as the agent read it: its title, its description, and all that it asks. */
  wording: z.tuple([z.string(), z.string(), z.string()]),
  /** The agent's word that the item is done. */
  claim: z.object({ summary: z.string().optional() }).optional(),
  /** Of the commits that the agent made itself. */
  agentMessages: texts,
  /** The files that were given conflict markers. */
  conflicts: texts,
  /** What the agent added to its copy of the backlog. */
  newItems: z.array(itemSchema).default([]),
  /** The ignored files that the agent wrote, and the folder that has copies of them. */
  ignoredEdits: z.object({ folder: z.string(), files: texts }).optional(),
  /** The weakened tests that a human has been asked about. */
  askedAbout: texts,
  /** The refs of the work that this continues. */
  earlier: texts,
});

export type WorkFacts = z.infer<typeof workFactsSchema>;

/** What an item has made of a commit. It has a ref for as long as it has not landed. */
export interface Work extends WorkFacts {
  base: string;
  tree: string;
  /** Holds the tree, with the base as its parent. */
  commit: string;
  ref: string;
}

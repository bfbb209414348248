import * as z from "zod";
import type { Item } from "../../schemas/backlog.ts";
import { oneLine } from "../../schemas/text.ts";
import type { BacklogPaths } from "./paths.ts";
import { parseOwnJson } from "../system/json-file.ts";
import { checksum, safeName } from "../system/safe-name.ts";
import { git } from "../git/git.ts";
import { commitAside, type Work } from "../git/trees.ts";

const factsSchema = z.object({
  itemId: z.string(),
  /** Checksums of the item's title, of its description, and of all that it asks for. */
  wording: z.tuple([z.string(), z.string(), z.string()]),
  claim: z.object({ summary: z.string().optional() }).optional(),
  agentMessages: z.array(z.string()),
  /** Earlier parked work that no longer applied, and so is not part of this. */
  leftParked: z.string().optional(),
});

type Facts = z.infer<typeof factsSchema>;

export interface Parked extends Work, Facts {
  ref: string;
  commit: string;
}

/** Each item's newest parked work. */
export async function listParked(paths: BacklogPaths): Promise<Parked[]> {
  const all = await allParked(paths);
  return [...new Map(all.map((parked) => [parked.itemId, parked])).values()];
}

/** Oldest first for each item. */
export async function allParked(paths: BacklogPaths): Promise<Parked[]> {
  if (!paths.checkout) return [];
  const lines = await git(paths.checkout.top, [
    "for-each-ref",
    "--sort=version:refname",
    "--format=%(refname) %(objectname) %(parent) %(tree) %(trailers:key=Rauf-Parked,valueonly)",
    `refs/rauf/${paths.key}/parked`,
  ]);
  return lines.split("\n").flatMap((line) => {
    const [ref = "", commit = "", base = "", tree = "", ...json] = line.split(" ");
    const facts = parseOwnJson(json.join(" "), factsSchema);
    return facts ? [{ ref, commit, base, tree, ...facts }] : [];
  });
}

/** Writes the item's next ref. An earlier one is never overwritten. */
export async function park(
  { paths, top }: { paths: BacklogPaths; top: string },
  item: Item,
  { claim, agentMessages, leftParked, ...work }: Work & Omit<Facts, "itemId" | "wording">,
  previous: Parked | undefined,
): Promise<Parked> {
  const wording = wordingOf(item);
  const facts: Facts = { itemId: item.id, wording, claim, agentMessages, leftParked };
  const unchanged =
    previous?.base === work.base &&
    previous.tree === work.tree &&
    JSON.stringify(factsSchema.parse(previous)) === JSON.stringify(facts);
  if (unchanged) return previous;
  const subject = oneLine(`Parked work of item ${item.id}: ${item.title}`);
  const commit = await commitAside(
    top,
    work,
    `${subject}\n\nRauf-Parked: ${JSON.stringify(facts)}`,
  );
  const number = Number(previous?.ref.split("/").at(-1) ?? 0) + 1;
  const ref = `refs/rauf/${paths.key}/parked/${safeName(item.id)}/${number}`;
  await git(top, ["update-ref", ref, commit, ""]);
  return { ref, commit, ...work, ...facts };
}

/** A backlog that is written anew gives old ids to other items. Rewording one keeps its work. */
export function belongsTo({ wording }: Parked, item: Item): boolean {
  const [title, description] = wordingOf(item);
  return wording[0] === title || (item.description !== "" && wording[1] === description);
}

/** The agent's "done" holds only for the item as the agent read it. */
export function standingClaim(parked: Parked, item: Item): Parked["claim"] {
  return parked.wording[2] === wordingOf(item)[2] ? parked.claim : undefined;
}

function wordingOf(item: Item): Facts["wording"] {
  const { title, description, acceptanceCriteria, notes, humanAnswer } = item;
  const whole = JSON.stringify([title, description, acceptanceCriteria, notes, humanAnswer]);
  return [checksum(title), checksum(description), checksum(whole)];
}

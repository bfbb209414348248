import type { Item } from "../../schemas/backlog.ts";
import type { BacklogPaths } from "../store/paths.ts";
import { readText, writeAtomic } from "../system/files.ts";
import { retiredIds } from "./archive.ts";

/** Gives the ids after the highest number that the backlog has ever had. Use it under the lock. */
export function idSequence(paths: BacklogPaths, items: Item[]): () => string {
  let last = highest([...items.map(({ id }) => id), ...retiredIds(paths), highestDeleted(paths)]);
  return () => String(++last).padStart(3, "0");
}

/** Keeps a deleted item's id from a new item, which would inherit its parked work and attempts. */
export function retireId(paths: BacklogPaths, id: string): void {
  writeAtomic(paths.highestDeletedId, String(highest([id, highestDeleted(paths)])));
}

function highest(ids: string[]): bigint {
  const numbers = ids.filter((id) => /^\d+$/.test(id)).map(BigInt);
  return numbers.reduce((most, number) => (number > most ? number : most), 0n);
}

const highestDeleted = (paths: BacklogPaths) => readText(paths.highestDeletedId) ?? "";

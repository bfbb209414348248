import type { Item } from "../../../schemas/backlog.ts";
import { dependenciesOf } from "../../../schemas/item-facts.ts";
import { changedPaths } from "../../git/trees.ts";
import { groupBy } from "../../system/group-by.ts";
import { carry, type CommitToCarry } from "./carry.ts";

/**
 * Sorts a branch's changes into groups that each apply to `start` alone. Two items share a group if
 * one depends on the other, or if one's change does not apply without the other's.
 */
export async function independentGroups(
  top: string,
  start: string,
  changes: CommitToCarry[],
  items: Item[],
): Promise<CommitToCarry[][]> {
  const leaders = new Map<string, string>();
  const leaderOf = (name: string): string => {
    const leader = leaders.get(name);
    return leader === undefined ? name : leaderOf(leader);
  };
  const join = (one: string, other: string) => {
    if (leaderOf(one) !== leaderOf(other)) leaders.set(leaderOf(one), leaderOf(other));
  };
  const groups = () => [...groupBy(changes, (change) => leaderOf(nameOf(change))).values()];

  const landed = new Set(changes.map(nameOf));
  for (const item of items.filter(({ id }) => landed.has(id))) {
    for (const other of dependenciesOf(item)) if (landed.has(other)) join(item.id, other);
  }

  const pending = groups();
  for (let group = pending.pop(); group; group = pending.pop()) {
    const needed = await neededBy(top, start, changes, group);
    if (!needed) continue;
    for (const change of group) join(nameOf(change), nameOf(needed));
    pending.push(...groups().filter((joined) => joined.includes(needed)));
  }
  return groups();
}

/** If the group does not apply, the last change before the conflict that touched one of its files. */
async function neededBy(
  top: string,
  start: string,
  changes: CommitToCarry[],
  group: CommitToCarry[],
): Promise<CommitToCarry | undefined> {
  const carried = await carry(top, group, start);
  if (!carried.conflict) return undefined;
  const earlier = changes
    .slice(0, changes.indexOf(carried.conflict))
    .filter((change) => !group.includes(change));
  for (const change of earlier.toReversed()) {
    const touched = await changedPaths(top, change.base, change.commit);
    if (touched.some((file) => carried.files.includes(file))) return change;
  }
  return undefined;
}

const nameOf = ({ itemId, sha }: CommitToCarry) => itemId ?? sha;

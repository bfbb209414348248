import { mkdirSync } from "node:fs";
import path from "node:path";
import type { Work } from "../../../schemas/work.ts";
import { notice, type Site } from "../../attempt/site.ts";
import { changeItem } from "../../backlog/transitions.ts";
import { saveWork } from "../../store/parked.ts";
import { remove } from "../../system/files.ts";
import { gitOnFiles } from "../../workspace/workspace.ts";
import type { Settling } from "../effects/run-scope.ts";
import { readFiles, scratchFiles } from "./read-files.ts";
import { filesOfFormat1, type SlotRecord } from "../../store/format-1.ts";

type Unscreened = Pick<Work, "itemId" | "base" | "tree" | "claim" | "agentMessages">;

/** Release 1.0 did not screen its trees. One that holds a secret, say, loses that and its claim. */
export async function screenWork(site: Site, work: Unscreened, record?: SlotRecord) {
  const { itemId, base, tree, claim, agentMessages } = work;
  const directory = path.join(filesOfFormat1(site.checkout).scratch, "files");
  const gitDir = path.join(directory, ".git");
  remove(directory);
  mkdirSync(gitDir, { recursive: true });
  const index = path.join(gitDir, "index");
  await gitOnFiles(scratchFiles(site, directory), ["read-tree", "--reset", "-u", tree], { index });
  const messages = [claim?.summary ?? "", ...agentMessages];
  const left = await readFiles(
    site,
    { directory, gitDir },
    { base, messages, record: record ?? { itemId } },
  );

  for (const problem of left.problems) notice(site, `In the work of item ${itemId}: ${problem}`);
  // Files cannot say which commit a submodule is at, so a tree without a fault stays as it is.
  const faults = left.problems.length + left.heldBack.length + left.ownEdits.length;
  return {
    tree: faults === 0 ? tree : left.tree,
    claim: left.problems.length === 0 ? claim : undefined,
    agentMessages: left.messages.slice(1),
  };
}

/** Screens work that release 1.0 has parked. From then on its item names it. */
export async function adoptParked(scope: Settling, work: Work): Promise<void> {
  const screened = { ...work, ...(await screenWork(scope, work)) };
  await saveWork(scope.paths, work.ref, screened, screened);
  await scope.store.update((backlog) =>
    changeItem(backlog, work.itemId, (item) => ({ ...item, parkedWork: work.ref })),
  );
}

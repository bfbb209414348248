// Release 1.0 ran its agents in the checkout or in git worktrees. This folder turns what such a run
// has left into parked work and done items. Every step can be killed and run again.
import type { EventBody } from "../../../schemas/events.ts";
import type { Work } from "../../../schemas/work.ts";
import { siteOf } from "../../attempt/site.ts";
import { BacklogStore } from "../../backlog/store.ts";
import type { Checkout } from "../../git/checkout.ts";
import { listParked, setOlderWorkAside, workOf } from "../../store/parked.ts";
import type { BacklogPaths } from "../../store/paths.ts";
import { requireMarker } from "../../store/settings.ts";
import { appendLogLine } from "../../store/text-log.ts";
import { listDirectory, remove } from "../../system/files.ts";
import { resolveOptions } from "../options.ts";
import { takeBackCheckout } from "./checkout.ts";
import { settleLanding } from "./landing.ts";
import { restoreOwnFiles } from "./own-files.ts";
import {
  backlogFilesOfFormat1,
  filesOfFormat1,
  slotFile,
  slotRecords,
} from "../../store/format-1.ts";
import { adoptParked } from "./screen-work.ts";
import { emptyWorktree, removeWorktrees } from "./worktrees.ts";

/** Call it under the run lock, once the dead run's programs have ended. */
export async function upgradeRun(paths: BacklogPaths, checkout: Checkout) {
  const { slots, worktrees, scratch } = filesOfFormat1(checkout);
  const records = slotRecords(checkout);
  const notices: string[] = [];
  const landed: string[] = [];
  // The run may yet be refused, and then only the log says where things went.
  const tell = (message: string) => {
    appendLogLine(paths, message);
    notices.push(message);
  };

  const store = new BacklogStore(paths, tell);
  let parked = await listParked(paths);
  if (records.length + listDirectory(worktrees).length + unnamedWork(store, parked).length > 0) {
    // This undoes what an agent in the checkout has done to the statuses.
    await store.update((backlog) => backlog);
    if (records.some(({ inPlace, editing }) => inPlace && editing)) restoreOwnFiles(paths, tell);
    const marker = requireMarker(paths);
    const emit = (event: EventBody) => event.type === "notice" && tell(event.message);
    const scope = { ...siteOf(paths, marker, resolveOptions(marker, {}, []), { emit }), store };

    for (const record of records) {
      if (await settleLanding(scope, record)) landed.push(record.itemId);
      else await (record.inPlace ? takeBackCheckout : emptyWorktree)(scope, record);
      remove(slotFile(checkout, record));
    }
    await removeWorktrees(scope);
    parked = await listParked(paths);
    for (const work of unnamedWork(store, parked)) await adoptParked(scope, work);
  }
  // A landing removes only the refs that its work continues.
  for (const item of parked.length > 0 ? store.read().items : [])
    if (workOf(item, parked)) await setOlderWorkAside(paths, item, parked);
  for (const leftover of [slots, scratch, ...backlogFilesOfFormat1(paths).all]) remove(leftover);
  return { notices, landed };
}

/** The parked work of unfinished items that do not name it. */
function unnamedWork(store: BacklogStore, parked: Work[]): Work[] {
  const items = parked.length > 0 ? store.read().items : [];
  return items
    .filter(({ status, parkedWork }) => status !== "done" && parkedWork === undefined)
    .flatMap((item) => workOf(item, parked) ?? []);
}

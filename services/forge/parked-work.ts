import type { Item } from "../../schemas/backlog.ts";
import type { BacklogStore } from "../backlog/store.ts";
import { listParked } from "../store/parked.ts";
import { pushCommit } from "./push.ts";
import { type Destination, openRemote } from "./remote.ts";
import { fetchRefs, listRemoteRefs } from "./transport.ts";
import type { Visit } from "./visit.ts";

/** Anyone can write a backlog, so a ref that it names counts only if it matches this. */
const PARKED = "refs/rauf/*/parked/*";

/** Gives the refs that the remote now has. */
export async function pushParkedWork(visit: Visit): Promise<string[]> {
  const { store, remote } = visit;
  const named = new Set(withParkedWork(store).map(({ parkedWork }) => parkedWork));
  const works = (await listParked(store.paths)).filter(({ ref }) => named.has(ref));
  const { commits } = await listRemoteRefs(remote, [PARKED]);
  for (const { ref, commit } of works) {
    if (commits.get(ref) !== commit) await pushCommit(visit, commit, ref, commits.get(ref));
  }
  return works.map(({ ref }) => ref);
}

/** Fetches the work that items name and this clone lacks. Gives the ids of those items. */
export async function fetchParkedWork(store: BacklogStore, destination: Destination) {
  const remote = await openRemote(store.paths, destination);
  const present = new Set((await listParked(store.paths)).map(({ ref }) => ref));
  const lacking = withParkedWork(store).filter(({ parkedWork = "" }) => !present.has(parkedWork));
  const { commits } = await listRemoteRefs(remote, [PARKED]);
  const isThere = ({ parkedWork = "" }: Item) =>
    parkedWork.startsWith("refs/rauf/") && commits.has(parkedWork);
  const refspecs = lacking.filter(isThere).map(({ parkedWork }) => `${parkedWork}:${parkedWork}`);
  if (refspecs.length > 0) await fetchRefs(remote, refspecs);
  return {
    fetched: lacking.filter(isThere).map(({ id }) => id),
    missing: lacking.filter((item) => !isThere(item)).map(({ id }) => id),
  };
}

function withParkedWork(store: BacklogStore): Item[] {
  return store.read().items.filter(({ status, parkedWork }) => status !== "done" && parkedWork);
}

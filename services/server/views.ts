import type { Context } from "hono";
import type { Place, Views } from "../../schemas/dashboard.ts";
import { dependenciesOf } from "../../schemas/item-facts.ts";
import { findItem } from "../backlog/transitions.ts";
import { isStopping, readSavedRun } from "../run/journal/state-file.ts";
import { deriveStatus } from "../report/derive-status.ts";
import { firstRecord, pastRunLogs } from "../events/event-log.ts";
import { findBacklogRoots } from "../report/projects.ts";
import { explainUnfinished } from "../report/unfinished.ts";
import { itemDiff } from "./item-diff.ts";
import { itemHistory } from "./item-history.ts";
import { transcriptTail } from "./item-transcript.ts";
import { placeOf } from "./known-projects.ts";
import { runName } from "../events/read-run.ts";
import type { OpenBacklog } from "./open-backlog.ts";
import { readCount, readWord } from "./reply.ts";

const ATTEMPTS_PER_PAGE = 300;

type BacklogViews = {
  [Name in Exclude<keyof Views, "overview">]: (
    backlog: OpenBacklog,
    c: Context,
  ) => Views[Name] | Promise<Views[Name]>;
};

/** What can be read about one backlog. */
export const VIEWS: BacklogViews = {
  project: ({ paths: { projectPath } }) => ({
    backlogs: findBacklogRoots(projectPath).map(({ root }) => placeOf(projectPath, root).backlog),
  }),

  status({ paths, store, activities }) {
    const status = deriveStatus(paths, store);
    const seen = activities();
    const saved = status.lock.alive ? readSavedRun(paths) : undefined;
    return {
      ...status,
      stopping: saved !== undefined && isStopping(saved),
      activity: status.activeItems.map(({ itemId }) => seen.of(itemId)),
    };
  },

  items({ paths, store }) {
    const { items } = store.read();
    const unfinished = explainUnfinished(paths, items);
    return items.map((item) => {
      const { id, title, type, priority } = item;
      const { outcome = "done", reason } = unfinished.get(id) ?? {};
      return { id, title, type, priority, outcome, reason, dependsOn: dependenciesOf(item) };
    });
  },

  item: itemOf,
  history: (backlog, c) => itemHistory(backlog, itemOf(backlog, c)),
  transcript: (backlog, c) => transcriptTail(backlog.paths, itemOf(backlog, c).id),
  diff: (backlog, c) => itemDiff(backlog.paths, itemOf(backlog, c)),

  runs: ({ paths }) =>
    pastRunLogs(paths).flatMap((log) => {
      const first = firstRecord(log);
      return first ? { name: runName(log), startedAt: first.timestamp } : [];
    }),

  timeline(backlog, c) {
    const all = backlog.attempts(backlog.log(c.req.query("run")));
    const later = Math.min(all.length, (readCount(c, "page") ?? 0) * ATTEMPTS_PER_PAGE);
    const earlier = Math.max(0, all.length - later - ATTEMPTS_PER_PAGE);
    return { attempts: all.slice(earlier, all.length - later), earlier, later };
  },

  frame(backlog, c) {
    const run = c.req.query("run");
    const frame = backlog.replay(backlog.log(run)).frame(readCount(c, "at"));
    const shown = [
      ...frame.items,
      ...(frame.loop ? [frame.loop] : []),
      ...frame.recent.slice(0, 1),
    ];
    return { ...frame, details: (run ? undefined : backlog.details?.of(shown)) ?? {} };
  },
};

export function placeAsked(c: Context): Place {
  return { project: readWord(c, "project"), backlog: c.req.query("backlog") || ".rauf" };
}

function itemOf({ store }: OpenBacklog, c: Context) {
  return findItem(store.read(), readWord(c, "id"));
}

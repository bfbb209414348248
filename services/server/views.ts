import type { Context } from "hono";
import type { BacklogAddress, Views } from "../../schemas/dashboard.ts";
import { dependenciesOf, providerOf } from "../../schemas/item-facts.ts";
import { markerSchema } from "../../schemas/marker.ts";
import { findItem } from "../backlog/transitions.ts";
import { branchStatus } from "../report/branch-status.ts";
import { logsAbout, notesOn, readHistory } from "../report/run-history.ts";
import { readOwnJson } from "../system/json-file.ts";
import { firstRecord, pastRunLogs } from "../events/event-log.ts";
import { explainUnfinished } from "../report/unfinished.ts";
import { itemDiff } from "./item-diff.ts";
import { itemHistory, verifyAt } from "./item-history.ts";
import { transcriptTail } from "./item-transcript.ts";
import { backlogsOf } from "./known-projects.ts";
import { runName } from "../events/read-run.ts";
import type { OpenBacklog } from "./open-backlog.ts";
import { readCount, readWord } from "./reply.ts";
import { runStatus } from "./run-status.ts";

const ATTEMPTS_PER_PAGE = 100;

type BacklogViews = {
  [Name in Exclude<keyof Views, "overview">]: (
    backlog: OpenBacklog,
    c: Context,
  ) => Views[Name] | Promise<Views[Name]>;
};

/** What can be read about one backlog. */
export const VIEWS: BacklogViews = {
  project({ paths }) {
    const options = readOwnJson(paths.marker, markerSchema)?.options ?? {};
    const { model, parallel, maxIterations: iterations, maxCost } = options;
    return {
      backlogs: backlogsOf(paths.projectPath).map(({ backlog }) => backlog),
      defaults: { agent: providerOf(options), model, parallel, iterations, maxCost },
    };
  },

  status: (backlog, c) => runStatus(backlog, c.req.query("run")),

  async items({ paths, store }) {
    const { status, read } = await branchStatus(store);
    const { items } = read();
    const { alive } = status.lock;
    const unfinished = explainUnfinished(paths, items, status.elsewhere);
    const history = readHistory(logsAbout(paths, items), alive);
    return items.map((item) => {
      const { id, title, type, priority } = item;
      const { outcome: standing = "done", reason } = unfinished.get(id) ?? {};
      const outcome = standing === "in_progress" && !alive ? "interrupted" : standing;
      return {
        id,
        title,
        type,
        priority,
        outcome,
        reason,
        notes: notesOn(item, history),
        dependsOn: dependenciesOf(item),
      };
    });
  },

  item: itemOf,
  history: (backlog, c) => itemHistory(backlog, itemOf(backlog, c)),
  transcript: (backlog, c) => transcriptTail(backlog.paths, itemOf(backlog, c).id),
  diff: (backlog, c) =>
    itemDiff(backlog.store, c.req.query("id") ? itemOf(backlog, c) : undefined, c.req.query()),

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
    const log = backlog.log(run);
    const replay = backlog.replay(log);
    const frame = replay.frame(readCount(c, "at") ?? replay.positionOf(readCount(c, "verify")));
    const shown = [
      frame.items,
      frame.loop ?? [],
      frame.queue ?? [],
      frame.recent.slice(0, 1),
    ].flat();
    const outputs = shown.flatMap(({ failedVerify: seq }) =>
      seq === undefined ? [] : [[seq, verifyAt(log, seq)?.outputTail ?? ""] as const],
    );
    return {
      ...frame,
      outputs: Object.fromEntries(outputs),
      details: (run ? undefined : backlog.details?.of(shown)) ?? {},
    };
  },
};

export function placeAsked(c: Context): BacklogAddress {
  return { project: readWord(c, "project"), backlog: c.req.query("backlog") || ".rauf" };
}

function itemOf({ store }: OpenBacklog, c: Context) {
  return findItem(store.read(), readWord(c, "id"));
}

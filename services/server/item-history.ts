import type { Item } from "../../schemas/backlog.ts";
import type { Views } from "../../schemas/dashboard.ts";
import type { EventOf } from "../../schemas/events.ts";
import { readEvents } from "../events/event-log.ts";
import { spendOf } from "../events/run-log.ts";
import { attemptsOn, logsAbout, readHistory } from "../report/run-history.ts";
import { inspectLock } from "../store/run-lock.ts";
import type { OpenBacklog } from "./open-backlog.ts";

/** An item's attempts in all kept runs, what they cost, and the last result of verify. */
export function itemHistory(backlog: OpenBacklog, item: Item): Views["history"] {
  const { paths, store } = backlog;
  const logs = logsAbout(paths, store.read().items);
  const attempts = attemptsOn(item, readHistory(logs, inspectLock(paths).alive));
  const last = attempts
    .flatMap(({ run, phases }) =>
      phases.flatMap(({ result }) => (result ? { run, ...result } : [])),
    )
    .at(-1);
  return {
    attempts,
    spend: spendOf(attempts),
    verify: last && verifyAt(backlog.log(last.run), last.seq),
  };
}

/** A verify's output stays in the log until it is asked for. */
export function verifyAt(log: string, seq: number) {
  let found: EventOf<"verify_finished"> | undefined;
  readEvents(log, { sinceSeq: seq }, (event) => {
    if (event.type === "verify_finished") found = event;
    return false;
  });
  return found;
}

import type { LoopEvent } from "../../schemas/events.ts";
import { Activities } from "../../services/events/activities.ts";
import { RunLog } from "../../services/events/run-log.ts";

/** A run at this moment, as its events tell it. */
export interface RunPicture {
  run: RunLog;
  activities: Activities;
  done: number;
  total: number;
  stopping?: boolean;
}

export function emptyPicture({ done, total }: { done: number; total: number }): RunPicture {
  return { run: new RunLog(), activities: new Activities(), done, total };
}

export function updatePicture(picture: RunPicture, event: LoopEvent): void {
  if (event.type === "loop_started" && !event.restored) picture.run = new RunLog();
  picture.run.add(event);
  picture.activities.add(event);
  if (event.type === "state_changed" && event.machine === "loop") {
    picture.stopping = event.to.startsWith("stopping");
  } else if (event.type === "item_completed") {
    picture.done = event.doneCount ?? picture.done;
    picture.total = event.totalCount ?? picture.total;
  } else if (event.type === "review_completed") {
    picture.total += event.itemsCreated;
  }
}

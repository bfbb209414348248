import type { InspectionEvent, Observer } from "xstate";
import type { LoopEvent } from "../../schemas/events.ts";
import type { RunFlags } from "../../schemas/run-options.ts";
import type { LoopResult } from "../../schemas/state.ts";
import type { BacklogPaths } from "../store/paths.ts";

export interface RunRequest {
  paths: BacklogPaths;
  verb: "run" | "resume" | "review";
  /** Only the flags that the user gave. */
  flags: RunFlags;
  answers?: { itemId: string; text: string }[];
  /** For `review`: the items to look at. The default is every done item. */
  reviewItems?: string[];
  /** Gets each event after it is on disk. */
  onEvent?: (event: LoopEvent) => void;
  inspect?: Observer<InspectionEvent>;
}

export interface RunHandle {
  started: true;
  /** Lets running items finish, or with `now` ends their agents. */
  cancel(now: boolean): void;
  /** Settles when the loop rests and the lock is free. Rejects only if its state cannot be written. */
  finished: Promise<LoopResult>;
}

/** `resume` had nothing to start. With `loop_is_live`, the running loop has taken the request. */
export interface NotResumed {
  started: false;
  reason: "all_items_done" | "no_eligible_items" | "loop_is_live";
}

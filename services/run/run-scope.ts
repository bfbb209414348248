import type { Repository } from "./slots/repository.ts";
import type { ActivityBoard } from "./activity.ts";
import type { Launch } from "./preflight.ts";

/** The live objects of one run. Effects use them; the charts never see them. */
export interface RunScope extends Pick<Launch, "marker" | "agents" | "from"> {
  repository: Repository;
  activity: ActivityBoard;
  /** Delivers what has been sent to the loop from outside. */
  poll(): void;
}

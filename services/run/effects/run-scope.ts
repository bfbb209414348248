import type { AgentExited } from "../../../machines/item/item-context.ts";
import type { RunOptions } from "../../../schemas/run-options.ts";
import type { Site } from "../../attempt/site.ts";
import type { BacklogStore } from "../../backlog/store.ts";
import type { Workers } from "../../remote/workers.ts";
import type { Launch } from "../start/preflight.ts";
import type { ActivityBoard } from "./activity.ts";
import type { RunningEffects } from "./running-effects.ts";

/** What is enough to settle a run that has died. */
export interface Settling extends Site {
  store: BacklogStore;
}

/** What the effects of one run use. The charts never see it. */
export interface RunScope extends Settling, Pick<Launch, "marker" | "agents" | "from"> {
  runId: string;
  branch: string;
  options: RunOptions;
  activity: ActivityBoard;
  running: RunningEffects;
  /** With `--temporal`, they run the attempts and the verifies. */
  workers?: Workers;
  /** Delivers what has been sent to the loop from outside. */
  poll(): void;
  /** An agent that was stopped has spent something too, and its effect can give no output. */
  reportStopped(itemId: string, exited: AgentExited): void;
}

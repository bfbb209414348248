import type { Environment } from "../../providers/provider.ts";
import type { AttemptLog } from "./attempt-log.ts";

/** One start of an agent, whether it is a program or a library. */
export interface Launch {
  prompt: string;
  model?: string;
  cwd: string;
  /** What the agent's environment has on top of ours. */
  env: Environment;
  timeoutMs: number;
  signal: AbortSignal;
  log: AttemptLog;
  /** To be called after each piece of output has been read. */
  onOutput: () => void;
}

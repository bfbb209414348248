import type { Group } from "../support/group.ts";
import { busyVerify } from "./busy-verify.ts";
import { chain } from "./chain.ts";
import { failures } from "./failures.ts";
import { graphs } from "./graphs.ts";
import { memory } from "./memory.ts";
import { ownCost } from "./own-cost.ts";
import { prompt } from "./prompt.ts";
import { reading } from "./reading.ts";
import { realSuite } from "./real-suite.ts";
import { startUp } from "./start-up.ts";

export const GROUPS: Record<string, Group> = {
  "start-up": startUp,
  reading,
  "own-cost": ownCost,
  "busy-verify": busyVerify,
  "real-suite": realSuite,
  memory,
  prompt,
  graphs,
  chain,
  failures,
};

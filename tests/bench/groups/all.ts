import type { Group } from "../support/group.ts";
import { dashboard } from "./dashboard.ts";
import { growth } from "./growth.ts";
import { instant } from "./instant.ts";
import { latency } from "./latency.ts";
import { parallel } from "./parallel.ts";
import { prompt } from "./prompt.ts";
import { reading } from "./reading.ts";
import { resources } from "./resources.ts";
import { schedule } from "./schedule.ts";
import { startUp } from "./start-up.ts";
import { writing } from "./writing.ts";

export const GROUPS: Record<string, Group> = {
  "start-up": startUp,
  schedule,
  parallel,
  instant,
  growth,
  resources,
  latency,
  prompt,
  reading,
  dashboard,
  writing,
};

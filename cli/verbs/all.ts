import type { Verb } from "../frame/verb.ts";
import { agentVerbs } from "./agents.ts";
import { backlogVerbs } from "./backlog.ts";
import { projectVerbs } from "./projects.ts";
import { runningVerbs } from "./running.ts";
import { serverVerbs } from "./server.ts";
import { settingsVerbs } from "./settings.ts";
import { watchingVerbs } from "./watching.ts";

/** Every start of rauf loads these declarations, so their files import nothing but types and the frame. */
export const VERBS: Verb[] = [
  ...projectVerbs,
  ...backlogVerbs,
  ...runningVerbs,
  ...watchingVerbs,
  ...agentVerbs,
  ...serverVerbs,
  ...settingsVerbs,
];

import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

export const version = declareVerb({ name: "version", describe: "Show the version" });

export const settingsVerbs: Verb[] = [handledBy(version, () => import("../commands/version.ts"))];

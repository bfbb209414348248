import type { Verb } from "../frame/verb.ts";

export const runningVerbs: Verb[] = [];

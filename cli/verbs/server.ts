import type { Verb } from "../frame/verb.ts";

export const serverVerbs: Verb[] = [];

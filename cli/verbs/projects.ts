import type { Verb } from "../frame/verb.ts";

export const projectVerbs: Verb[] = [];

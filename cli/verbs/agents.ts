import type { Verb } from "../frame/verb.ts";

export const agentVerbs: Verb[] = [];

import * as flag from "../frame/flag.ts";
import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

export const agents = declareVerb({
  name: "agents",
  describe: "List the agents, and whether each can be used here",
  target: "project",
});

export const doctor = declareVerb({
  name: "doctor",
  describe: "Check that a run could start, and say how to fix what is in the way",
  target: "backlog",
  flags: {
    agent: flag.alias(flag.word("ID", "Check for a run with this agent"), "provider"),
    runVerify: flag.toggle("Also run the verify command"),
  },
  examples: { "rauf doctor . --run-verify": "Check everything before a night's run" },
});

export const sdkHost = declareVerb({
  name: "sdk-host",
  describe: "Run the prompt on stdin through the Claude Agent SDK, and print its messages",
  flags: {
    model: flag.word("MODEL", "The model"),
    executable: flag.word("FILE", "The Claude Code program, instead of the SDK's own"),
  },
  hidden: true,
});

export const agentVerbs: Verb[] = [
  handledBy(agents, () => import("../commands/agents/agents.ts")),
  handledBy(doctor, () => import("../commands/agents/doctor.ts")),
  handledBy(sdkHost, () => import("../commands/agents/sdk-host.ts")),
];

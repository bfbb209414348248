import * as flag from "../frame/flag.ts";
import { declareVerb, handledBy, type Verb } from "../frame/verb.ts";

const port = (describe: string) => flag.integer("N", describe, { min: 0, max: 65_535 });

export const inspect = declareVerb({
  name: "inspect",
  describe: "Show a running or ended loop on its statecharts, in the browser",
  target: "backlog",
  flags: { port: port("The port to listen on (default: any free one)") },
});

export const start = declareVerb({
  name: "server start",
  describe: "Start the dashboard, and print its address",
  flags: {
    port: port("The port to listen on, or 0 for any free one (default: the config's, 5173)"),
    foreground: flag.toggle("Stay in this terminal until Ctrl-C"),
  },
  examples: {
    "rauf server start --root ~/code": "Show the projects in ~/code, and every live loop",
  },
});

export const stop = declareVerb({
  name: "server stop",
  describe: "Stop the dashboard. Loops go on",
});

export const status = declareVerb({
  name: "server status",
  describe: "Show whether the dashboard runs, and its address",
});

export const serverVerbs: Verb[] = [
  handledBy(inspect, () => import("../commands/server/inspect.ts")),
  handledBy(start, () => import("../commands/server/start.ts")),
  handledBy(stop, () => import("../commands/server/stop.ts")),
  handledBy(status, () => import("../commands/server/status.ts")),
];

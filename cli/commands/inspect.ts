import { defineCommand } from "../parser/command.ts";
import { announce, interruption, portFlag } from "./serving.ts";

export const inspectCommand = defineCommand({
  name: "inspect",
  describe: "Show a running or ended loop on its statecharts, in the browser",
  target: "backlog",
  flags: { port: portFlag("The port to listen on (default: any free one)") },
  async handler(args, out) {
    const { serveInspector } = await import("../../services/server/serve-inspector.ts");
    const interrupted = interruption();
    const inspector = await serveInspector(args.paths, args.port);
    announce(out, { url: inspector.url }, `Inspector: ${inspector.url}`);
    out.say("Ctrl-C closes it, and leaves the loop as it is.");
    await interrupted;
    await inspector.close();
  },
});

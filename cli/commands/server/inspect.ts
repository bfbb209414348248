import { serveInspector } from "../../../services/server/serve-inspector.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/server.ts";
import { announce, interruption } from "./serving.ts";

export default async function inspect(
  args: Args<typeof verbs.inspect>,
  out: Output,
): Promise<number> {
  const interrupted = interruption();
  const inspector = await serveInspector(args.paths, args.port);
  announce(out, { url: inspector.url }, `Inspector: ${inspector.url}`);
  out.say("Ctrl-C closes it, and leaves the loop as it is.");
  await interrupted;
  await inspector.close();
  return 0;
}

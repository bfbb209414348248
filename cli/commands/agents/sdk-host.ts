import { text } from "node:stream/consumers";
import { messageOf } from "../../../schemas/error.ts";
import { querySdk } from "../../../services/agent/sdk-host.ts";
import type { Output } from "../../frame/output.ts";
import type { Args } from "../../frame/verb.ts";
import type * as verbs from "../../verbs/agents.ts";

export default async function sdkHost(
  args: Args<typeof verbs.sdkHost>,
  out: Output,
): Promise<number> {
  const prompt = await text(process.stdin);
  try {
    for await (const message of querySdk({ ...args, prompt, onStderr: out.warn })) {
      out.print(JSON.stringify(message));
      await out.flush();
    }
    return 0;
  } catch (error) {
    // The SDK also throws after an API error, which its last message has already told.
    out.warn(messageOf(error));
    return 1;
  }
}

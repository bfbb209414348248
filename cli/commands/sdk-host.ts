import { text } from "node:stream/consumers";
import { messageOf } from "../../schemas/error.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";

export const sdkHostCommand = defineCommand({
  name: "sdk-host",
  describe: "Run the prompt on stdin through the Claude Agent SDK, and print its messages",
  flags: {
    model: flag.word("MODEL", "The model"),
    executable: flag.word("FILE", "The Claude Code program, instead of the SDK's own"),
  },
  hidden: true,
  async handler(args, out) {
    const { querySdk } = await import("../../services/agent/sdk-host.ts");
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
  },
});

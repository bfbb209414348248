import { plain } from "../../schemas/text.ts";
import { defineCommand } from "../parser/command.ts";
import * as flag from "../parser/flag.ts";

export const logCommand = defineCommand({
  name: "log",
  describe: "Show the end of rauf.log, or what the agent said and did on an item",
  target: "backlog",
  flags: {
    tail: flag.integer("N", "How many lines (default: 20, or all with --item)", { min: 0 }),
    follow: { ...flag.toggle("Keep printing new lines"), alias: "f" },
    item: flag.word("ID", 'Show the transcripts of this item, or of "review"'),
  },
  examples: { "rauf log --item 003": "Show every attempt at item 003" },
  async handler(args, out) {
    const { followLines } = await import("../../services/events/follow-lines.ts");
    const { lastLines, withOpenFile } = await import("../../services/events/lines.ts");
    const { store, paths, item, tail = 20 } = args;
    if (item !== undefined) {
      const { showTranscripts } = await import("../view/transcripts.ts");
      await showTranscripts(paths, item, { tail: args.tail, follow: args.follow ?? false }, out);
      return;
    }
    const last = withOpenFile(paths.log, (descriptor) => lastLines(descriptor, tail));
    // No log may mean a wrong folder, which the store explains.
    if (!last) store.read();
    if (!args.follow) {
      const lines = (last ?? []).map(({ text }) => plain(text));
      out.show(lines, () => (last ? lines.join("\n") : "There is no log yet."));
      return;
    }
    const from = (descriptor: number) =>
      lastLines(descriptor, tail)[0]?.start ?? lastLines(descriptor, 1)[0]?.end ?? 0;
    for await (const { lines } of followLines(paths.log, { from, signal: out.closed })) {
      for (const line of lines.map(plain)) out.print(out.json ? JSON.stringify(line) : line);
      await out.flush();
    }
  },
});

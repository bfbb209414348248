import { plain } from "../../schemas/text.ts";
import { BacklogStore } from "../../services/backlog/store.ts";
import { followLines } from "../../services/events/follow-lines.ts";
import { lastLines, withOpenFile } from "../../services/events/lines.ts";
import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { log } from "../verbs/watching.ts";

export default async (args: Args<typeof log>, out: Output) => {
  const { paths, item, tail = 20 } = args;
  if (item !== undefined) {
    const { showTranscripts } = await import("../view/transcripts.ts");
    await showTranscripts(paths, item, args, out);
    return 0;
  }
  const last = withOpenFile(paths.log, (descriptor) => lastLines(descriptor, tail));
  // No log may mean a wrong folder, which the store explains.
  if (!last) new BacklogStore(paths).read();
  if (!args.follow) {
    const lines = (last ?? []).map(({ text }) => plain(text));
    out.show(lines, () => (last ? lines.join("\n") : "There is no log yet."));
    return 0;
  }
  const from = (descriptor: number) =>
    lastLines(descriptor, tail)[0]?.start ?? lastLines(descriptor, 1)[0]?.end ?? 0;
  for await (const { lines } of followLines(paths.log, { from, signal: out.closed })) {
    for (const line of lines.map(plain)) out.print(out.json ? JSON.stringify(line) : line);
    await out.flush();
  }
  return 0;
};

import { plain } from "../../schemas/text.ts";
import { BacklogStore } from "../../services/backlog/store.ts";
import { readText } from "../../services/system/files.ts";
import type { Output } from "../frame/output.ts";
import type { Args } from "../frame/verb.ts";
import type { progress } from "../verbs/watching.ts";

export default ({ paths }: Args<typeof progress>, out: Output) => {
  const content = readText(paths.progress) ?? "";
  // No notes may mean a wrong folder, which the store explains.
  if (content === "") new BacklogStore(paths).read();
  out.show({ content }, () => plain(content).trimEnd() || "There are no progress notes yet.");
  return 0;
};

import { plain } from "../../schemas/text.ts";
import { readText } from "../../services/system/files.ts";
import { defineCommand } from "../parser/command.ts";

export const progressCommand = defineCommand({
  name: "progress",
  describe: "Show the notes that agents have left in progress.md",
  target: "backlog",
  worksOnWindows: true,
  handler({ store, paths }, out) {
    const content = readText(paths.progress) ?? "";
    // No notes may mean a wrong folder, which the store explains.
    if (content === "") store.read();
    out.show({ content }, () => plain(content).trimEnd() || "There are no progress notes yet.");
  },
});

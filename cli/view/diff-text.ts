import { dotted, oneLine, plain, plural } from "../../schemas/text.ts";
import type { ShownDiff } from "../../services/morning/diff.ts";
import type { Colors } from "../terminal/output.ts";

const SOURCES = {
  landed: "Landed as",
  rejected: "Reverted commit",
  parked: "Parked in",
  branch: "The branch,",
};

export function diffText({ source, revision, files, patch }: ShownDiff, colors: Colors): string {
  const heading = dotted(`${SOURCES[source]} ${oneLine(revision)}`, plural(files.length, "file"));
  const painted = plain(patch).replace(/^(?:diff |[+@-]).*/gm, (line) => {
    if (/^(?:diff|\+\+\+|---) /.test(line)) return colors.bold(line);
    return colors[line.startsWith("@") ? "cyan" : line.startsWith("+") ? "green" : "red"](line);
  });
  return [colors.yellow(heading), painted].filter(Boolean).join("\n");
}

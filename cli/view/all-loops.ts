import path from "node:path";
import { formatDuration } from "../../schemas/format.ts";
import { oneLine } from "../../schemas/text.ts";
import { listActiveLoops } from "../../services/store/active-loops.ts";
import { derivedStateOf } from "../../services/report/derive-status.ts";
import type { Colors } from "../terminal/output.ts";
import { table } from "../terminal/table.ts";
import type { Look } from "./looks.ts";
import { stateLabel } from "./tones.ts";

export function lookAtAllLoops(colors: Colors): Look {
  const loops = listActiveLoops();
  const heading = ["State", "Pid", "Time", "Backlog", "Project"].map((cell) => colors.dim(cell));
  const rows = loops.map((loop) => [
    stateLabel(colors, derivedStateOf(loop)),
    String(loop.pid),
    formatDuration(Date.now() - Date.parse(loop.startedAt)),
    oneLine(path.relative(loop.projectPath, loop.backlogRoot) || "."),
    oneLine(loop.projectPath),
  ]);
  const live = loops.length > 0;
  const text = () => (live ? table([heading, ...rows]) : "No loop is running on this machine.");
  return { value: { loops }, text, news: loops, live, exitCode: 0 };
}

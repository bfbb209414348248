import type { BacklogPaths } from "../../services/store/paths.ts";
import type { Output } from "../frame/output.ts";
import { narrate } from "./narration.ts";
import type { RunView } from "./terminal-view.ts";

/** A live panel below the narration on a terminal, and the narration alone anywhere else. */
export async function openRunView(
  paths: BacklogPaths,
  out: Output,
  verbose = false,
): Promise<RunView> {
  if (!out.terminal) return plainView(out, verbose);
  const { terminalView } = await import("./terminal-view.ts");
  return terminalView(paths, out, verbose);
}

function plainView(out: Output, verbose: boolean): RunView {
  return {
    show(events) {
      const lines = events.flatMap((event) => narrate(event, out.colors, verbose));
      if (lines.length > 0) out.print(lines.join("\n"));
    },
    tell: out.warn,
    close() {},
  };
}

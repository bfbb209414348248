import type { LoopEvent } from "../../schemas/events.ts";
import type { BacklogStore } from "../../services/backlog/store.ts";
import type { BacklogPaths } from "../../services/store/paths.ts";
import { deriveStatus } from "../../services/report/derive-status.ts";
import type { Output } from "../terminal/output.ts";
import { cut } from "./fit.ts";
import { createLiveRegion } from "./live-region.ts";
import { narrate } from "./narration.ts";
import { emptyPicture, renderPanel, type RunPicture, updatePicture } from "./panel.ts";

const FRAME_MS = 50;
const TICK_MS = 1000;

/** How a run appears to a person. */
export interface RunView {
  show(events: LoopEvent[]): void;
  /** A line that is not an event. */
  tell(text: string): void;
  close(): void;
}

/** A live panel below the narration on a terminal, and the narration alone anywhere else. */
export async function openRunView(
  paths: BacklogPaths,
  out: Output,
  verbose = false,
  store?: BacklogStore,
): Promise<RunView> {
  if (out.terminal) return terminalView(paths, out, verbose, store);
  const show = (events: LoopEvent[]) => {
    const lines = events.flatMap((event) => narrate(event, out.colors, verbose));
    if (lines.length > 0) out.print(lines.join("\n"));
  };
  return { show, tell: out.warn, close() {} };
}

function terminalView(
  paths: BacklogPaths,
  out: Output,
  verbose: boolean,
  store?: BacklogStore,
): RunView {
  /** Absent until the first event: a run that is refused draws nothing. */
  let picture: RunPicture | undefined;
  const region = createLiveRegion(out, (size) =>
    picture ? renderPanel(picture, size, out.colors) : [],
  );
  const ticks = setInterval(region.draw, TICK_MS).unref();
  /** Events come in bursts. Their lines and the panel are written together, so nothing flickers. */
  let frame: NodeJS.Timeout | undefined;
  let pending: string[] = [];

  function flush(): void {
    clearTimeout(frame);
    frame = undefined;
    if (pending.length > 0) region.print(pending.join("\n"));
    pending = [];
  }

  function schedule(): void {
    frame ??= setTimeout(() => {
      flush();
      region.draw();
    }, FRAME_MS);
  }

  return {
    show(events) {
      for (const event of events) {
        picture ??= emptyPicture(deriveStatus(paths, store).backlogSummary);
        updatePicture(picture, event);
        const lines = narrate(event, out.colors, verbose);
        // A long title would wrap each time it is shown. Other lines may hold commands to paste.
        const width = "title" in event ? process.stdout.columns || 80 : Infinity;
        pending.push(...lines.map((line, index) => (index === 0 ? cut(line, width) : line)));
        schedule();
      }
    },
    tell(text) {
      pending.push(out.colors.yellow(text));
      schedule();
    },
    close() {
      clearInterval(ticks);
      flush();
      region.close();
    },
  };
}

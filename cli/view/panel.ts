import { formatCost, formatCount, formatDuration, formatTime } from "../../schemas/format.ts";
import { oneLine } from "../../schemas/text.ts";
import type { Colors } from "../frame/output.ts";
import { fit } from "./fit.ts";
import type { Size } from "./live-region.ts";
import type { RunPicture, Worker } from "./run-picture.ts";
import { dotted } from "./tones.ts";

const LONGEST_ID = 12;
const STAGE_WIDTH = "recovering".length;

/** The lines at the bottom of the terminal: progress, then each item in flight or the countdown. */
export function renderPanel(
  picture: RunPicture,
  size: Size,
  colors: Colors,
  now = Date.now(),
): string[] {
  const { done, total, setAside, costUsd, startedAt, sleepUntil, stopping } = picture;
  const facts = dotted(
    `${done}/${total} done`,
    setAside.size && colors.yellow(`${setAside.size} set aside`),
    startedAt && !sleepUntil && formatDuration(now - startedAt),
    costUsd && formatCost(costUsd),
    stopping && colors.yellow("stopping"),
  );
  const lines = [
    "",
    `${bar(picture, Math.min(30, Math.floor(size.columns / 3)), colors)} ${facts}`,
  ];
  if (sleepUntil) {
    const left = formatDuration(Math.floor((Date.parse(sleepUntil) - now) / 1000) * 1000);
    lines.push(
      colors.yellow(
        `Sleeping until ${oneLine(formatTime(sleepUntil, new Date(now)))} · ${left} left`,
      ),
    );
  }

  const workers = [...picture.workers];
  const room = Math.max(1, size.rows - lines.length - 2);
  const shown = workers.slice(0, room);
  const idWidth = Math.min(LONGEST_ID, Math.max(0, ...shown.map(([id]) => id.length)));
  for (const [id, worker] of shown) {
    lines.push(
      `${colors.bold(fit(oneLine(id), idWidth))} ${workerLine(worker, size.columns - idWidth - 1, colors, now)}`,
    );
  }
  if (workers.length > room) lines.push(colors.dim(`… and ${workers.length - room} more`));
  return lines;
}

function bar({ done, total, setAside }: RunPicture, width: number, colors: Colors): string {
  const cells = (count: number) =>
    Math.min(width, Math.floor((width * count) / Math.max(1, total)));
  const [green, filled] = [cells(done), cells(done + setAside.size)];
  return (
    colors.green("━".repeat(green)) +
    colors.yellow("━".repeat(filled - green)) +
    colors.dim("─".repeat(width - filled))
  );
}

function workerLine(worker: Worker, columns: number, colors: Colors, now: number): string {
  const time = formatDuration(Math.floor((now - worker.since) / 1000) * 1000).padStart(7);
  const tokens =
    columns < 60 ? "" : (worker.tokens ? `${formatCount(worker.tokens)} tok` : "").padStart(11);
  const free = Math.max(0, columns - STAGE_WIDTH - time.length - tokens.length - 3);
  const titleWidth = free < 30 ? free : Math.min(50, Math.ceil(free * 0.55));
  return [
    fit(oneLine(worker.title, 200), titleWidth),
    colors.cyan(worker.stage.padEnd(STAGE_WIDTH)),
    colors.dim(fit(oneLine(worker.activity, 200), Math.min(60, free - titleWidth))),
    time + colors.dim(tokens),
  ].join(" ");
}

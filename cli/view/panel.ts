import type { Activity } from "../../schemas/dashboard.ts";
import type { LoopEvent } from "../../schemas/events.ts";
import { formatCost, formatCount, formatDuration, formatTime } from "../../schemas/format.ts";
import { oneLine, dotted } from "../../schemas/text.ts";
import { type AttemptSpan, formatWorked, timeWorked } from "../../schemas/timeline.ts";
import { Activities } from "../../services/events/activities.ts";
import { RunLog, spendOf } from "../../services/events/run-log.ts";
import type { Colors } from "../terminal/output.ts";
import { fit } from "./fit.ts";
import type { Size } from "./live-region.ts";

const LONGEST_ID = 12;
const STAGE_WIDTH = "inspecting".length;
const SET_ASIDE = new Set<AttemptSpan["outcome"]>(["blocked", "deferred", "needs_human"]);

/** A run at this moment, as its events tell it. */
export interface RunPicture {
  run: RunLog;
  activities: Activities;
  done: number;
  total: number;
  stopping?: boolean;
}

export function emptyPicture({ done, total }: { done: number; total: number }): RunPicture {
  return { run: new RunLog(), activities: new Activities(), done, total };
}

export function updatePicture(picture: RunPicture, event: LoopEvent): void {
  if (event.type === "loop_started" && !event.restored) picture.run = new RunLog();
  picture.run.add(event);
  picture.activities.add(event);
  if (event.type === "state_changed" && event.machine === "loop") {
    picture.stopping = event.to.startsWith("stopping");
  } else if (event.type === "item_completed") {
    picture.done = event.doneCount ?? picture.done;
    picture.total = event.totalCount ?? picture.total;
  } else if (event.type === "review_completed") {
    picture.total += event.itemsCreated;
  }
}

/** The lines at the bottom of the terminal: progress, then each item in flight or the countdown. */
export function renderPanel(
  picture: RunPicture,
  size: Size,
  colors: Colors,
  now = Date.now(),
): string[] {
  const { run, activities, done, total, stopping } = picture;
  const attempts = run.attempts(true);
  const latest = [...new Map(attempts.map((attempt) => [attempt.itemId, attempt])).values()];
  const setAside = latest.filter(({ outcome }) => SET_ASIDE.has(outcome)).length;
  const { costUsd } = spendOf(attempts);
  const sleepUntil = run.wait?.type === "sleep_start" && run.wait.sleepUntil;
  const facts = dotted(
    `${done}/${total} done`,
    setAside && colors.yellow(`${setAside} set aside`),
    formatWorked(timeWorked(attempts), now),
    costUsd && formatCost(costUsd),
    stopping && colors.yellow("stopping"),
  );
  const lines = [
    "",
    `${bar(picture, setAside, Math.min(30, Math.floor(size.columns / 3)), colors)} ${facts}`,
  ];
  if (sleepUntil) {
    const left = formatDuration(Math.floor((Date.parse(sleepUntil) - now) / 1000) * 1000);
    lines.push(
      colors.yellow(
        `Sleeping until ${oneLine(formatTime(sleepUntil, new Date(now)))} · ${left} left`,
      ),
    );
  }

  const workers = latest.filter(({ end }) => end === undefined);
  const room = Math.max(1, size.rows - lines.length - 2);
  const shown = workers.slice(0, room);
  const idWidth = Math.min(LONGEST_ID, Math.max(0, ...shown.map(({ itemId }) => itemId.length)));
  for (const attempt of shown) {
    const worker = { ...attempt, ...activities.of(attempt.itemId) };
    const id = colors.bold(fit(oneLine(attempt.itemId), idWidth));
    lines.push(`${id} ${workerLine(worker, size.columns - idWidth - 1, colors, now)}`);
  }
  if (workers.length > room) lines.push(colors.dim(`… and ${workers.length - room} more`));
  return lines;
}

function bar({ done, total }: RunPicture, setAside: number, width: number, colors: Colors): string {
  const cells = (count: number) =>
    Math.min(width, Math.floor((width * count) / Math.max(1, total)));
  const [green, filled] = [cells(done), cells(done + setAside)];
  return (
    colors.green("━".repeat(green)) +
    colors.yellow("━".repeat(filled - green)) +
    colors.dim("─".repeat(width - filled))
  );
}

function workerLine(
  worker: AttemptSpan & Activity,
  columns: number,
  colors: Colors,
  now: number,
): string {
  const { title, start, stage = "working", doing = "" } = worker;
  const count = worker.spend && worker.spend.inputTokens + worker.spend.outputTokens;
  const time = formatDuration(Math.floor((now - start) / 1000) * 1000).padStart(7);
  const tokens = columns < 60 ? "" : (count ? `${formatCount(count)} tok` : "").padStart(11);
  const free = Math.max(0, columns - STAGE_WIDTH - time.length - tokens.length - 3);
  const titleWidth = free < 30 ? free : Math.min(50, Math.ceil(free * 0.55));
  return [
    fit(oneLine(title, 200), titleWidth),
    colors.cyan(fit(oneLine(stage), STAGE_WIDTH)),
    colors.dim(fit(doing, Math.min(60, free - titleWidth))),
    time + colors.dim(tokens),
  ].join(" ");
}

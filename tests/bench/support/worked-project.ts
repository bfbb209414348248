import { closeSync, openSync, statSync, writeSync } from "node:fs";
import type { EventBody, LoopEvent } from "../../../schemas/events.ts";
import { formatLogLine } from "../../../services/store/text-log.ts";
import { check } from "./check.ts";
import { checkLanded, EVENTS, eventsOf, PROGRESS, rauf, writeBacklog } from "./rauf.ts";
import { createProject } from "./runner.ts";
import type { Sandbox } from "./sandbox.ts";
import { doneItemOf, idOf, itemOf, prose, tasksOf } from "./tasks.ts";

const SIZES = {
  small: { items: 32, files: 10, logBytes: 200_000 },
  large: { items: 10_000, files: 20_000, logBytes: 100_000_000 },
};
export const ARCHIVED_MONTH = "2025-01";
export const NEEDS_HUMAN = 3;

export interface WorkedProject {
  sandbox: Sandbox;
  items: number;
  /** The ids of the last three items. */
  landed: string;
  asking: string;
  waiting: string;
  lastSeq: number;
}

let projects: Record<keyof typeof SIZES, WorkedProject> | undefined;

/** They take a while to make, so the groups share them. Each leaves them as it found them. */
export async function workedProjects() {
  projects ??= {
    small: await createWorkedProject("small"),
    large: await createWorkedProject("large"),
  };
  return projects;
}

/**
 * A project after a long run. rauf really runs its end: one item lands, the next asks a question,
 * and the last waits for that one. The items before them are marked done, and get copies of the
 * landed item's events, filled up with tool calls.
 */
async function createWorkedProject(name: keyof typeof SIZES): Promise<WorkedProject> {
  const { items, files, logBytes } = SIZES[name];
  const [landed, asking, waiting] = [idOf(items - 2), idOf(items - 1), idOf(items)];
  const tasks = tasksOf(items, (index) => ({ bytes: 4000, needs: index % 4 ? [idOf(index)] : [] }));
  const earlier = tasks.slice(0, -3);
  const last = tasks.slice(-3).map((task) => (task.id === landed ? { ...task, needs: [] } : task));
  const extra = `[ "$id" != ${asking} ] || say "RAUF_NEEDS_HUMAN:Which database?"`;
  const sandbox = await createProject(rauf, { tasks: last, files, verify: "true", extra });
  writeBacklog(sandbox, [...earlier.map(doneItemOf), ...last.map(itemOf)]);
  sandbox.write(PROGRESS, earlier.map(({ id }) => `- ${id}: ${prose(200)}\n`).join(""));
  const archived = tasksOf(30, (index) => ({ id: `old-${index}`, bytes: 4000 })).map(doneItemOf);
  sandbox.write(`.rauf/archive/${ARCHIVED_MONTH}.json`, { month: ARCHIVED_MONTH, items: archived });
  sandbox.commit();
  await sandbox.rauf(["loop", "run", "."], NEEDS_HUMAN);
  checkLanded(sandbox, last.slice(0, 1));

  const ids = earlier.map(({ id }) => id);
  const lastSeq = lengthenLog(sandbox, landed, ids, logBytes);
  check(statSync(sandbox.path(EVENTS)).size >= logBytes, "The event log is too short.");
  const lines = ids.map((id) => formatLogLine(`Item ${id} completed`).repeat(10));
  sandbox.write(".rauf/rauf.log", lines.join("") + sandbox.read(".rauf/rauf.log"));
  return { sandbox, items, landed, asking, waiting, lastSeq };
}

/** Gives the `seq` of the last event. */
function lengthenLog(sandbox: Sandbox, modelId: string, ids: string[], bytes: number): number {
  const real = eventsOf(sandbox);
  const isOfModel = (event: LoopEvent) => "itemId" in event && event.itemId === modelId;
  const model = real.filter(isOfModel);
  const start = real.findIndex(isOfModel);
  const descriptor = openSync(sandbox.path(EVENTS), "w");
  let [seq, written] = [0, 0];
  function write(events: (EventBody | LoopEvent)[]): void {
    const { timestamp, projectPath, schemaVersion } = real[start] ?? {};
    const envelope = { timestamp, projectPath, schemaVersion };
    const lines = events.map(
      (event) => `${JSON.stringify({ ...envelope, ...event, seq: seq++ })}\n`,
    );
    written += writeSync(descriptor, lines.join(""));
  }

  write(real.slice(0, start));
  const exited = model.findIndex(({ type }) => type === "llm_exited");
  for (const [index, itemId] of ids.entries()) {
    const copy = model.map((event) => ({ ...event, itemId }));
    write(copy.slice(0, exited));
    while (written < (bytes * (index + 1)) / ids.length) write(toolCall(itemId));
    write(copy.slice(exited));
  }
  write(real.slice(start));
  closeSync(descriptor);
  return seq - 1;
}

function toolCall(itemId: string): EventBody[] {
  const tool = { type: "llm_tool_activity", itemId, toolName: "Bash" } as const;
  return [
    { ...tool, phase: "start", detail: "npm test -- src/settings.test.ts" },
    { ...tool, phase: "end" },
    { type: "llm_token_update", itemId, inputTokens: 48_000, outputTokens: 1200 },
  ];
}

import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import type { Item } from "../../../schemas/backlog.ts";
import type { EventBody, LoopEvent } from "../../../schemas/events.ts";
import { trailersOf } from "../../../services/backlog/trailers.ts";
import { formatLogLine } from "../../../services/store/text-log.ts";
import { check } from "./check.ts";
import { eventsOf, PROGRESS, rauf, writeBacklog } from "./rauf.ts";
import { createProject } from "./runner.ts";
import type { Sandbox } from "./sandbox.ts";
import { idOf, itemOf, prose, tasksOf } from "./tasks.ts";

export const ITEMS = 10_000;
export const ARCHIVED_MONTH = "2025-01";
export const [LANDED, ASKING, WAITING] = [idOf(ITEMS - 2), idOf(ITEMS - 1), idOf(ITEMS)];
const LOG_BYTES = 100_000_000;
const NEEDS_HUMAN = 3;

/**
 * A project after a long run. rauf really runs its end: one item lands, the next asks a question,
 * and the last waits for that one. Each item before them is marked done, and gets a commit of two
 * files and a copy of the landed item's events, filled up with tool calls.
 */
export async function createLargeProject(): Promise<Sandbox> {
  const tasks = tasksOf(ITEMS, (index) => ({
    bytes: 4000,
    needs: idOf(index + 1) !== LANDED && index % 4 ? [idOf(index)] : [],
  }));
  const last = tasks.slice(-3);
  const completedAt = new Date().toISOString();
  const done = tasks
    .slice(0, -3)
    .map((task): Item => ({ ...itemOf(task), status: "done", completedAt }));
  const extra = `[ "$id" != ${ASKING} ] || say "RAUF_NEEDS_HUMAN:Which database?"`;
  const sandbox = await createProject(rauf, { tasks: last, verify: "true", extra });
  await addCommits(sandbox, done);
  writeBacklog(sandbox, [...done, ...last.map(itemOf)]);
  sandbox.write(PROGRESS, done.map(({ id }) => `- ${id}: ${prose(200)}\n`).join(""));
  const items = done.slice(0, 30).map((item) => ({ ...item, id: `old-${item.id}` }));
  sandbox.write(`.rauf/archive/${ARCHIVED_MONTH}.json`, { month: ARCHIVED_MONTH, items });
  sandbox.commitAll();
  await sandbox.rauf(["loop", "run", "."], NEEDS_HUMAN);

  lengthenLog(sandbox, done);
  const lines = done.map(({ id }) => formatLogLine(`Item ${id} completed`).repeat(10));
  sandbox.write(
    ".rauf/rauf.log",
    lines.join("") + readFileSync(sandbox.path(".rauf/rauf.log"), "utf8"),
  );
  return sandbox;
}

async function addCommits(sandbox: Sandbox, items: Item[]): Promise<void> {
  const data = (text: string) => `data ${text.length}\n${text}\n`;
  const commits = items.map(({ id, title, completedAt }, index) => {
    const trailers = trailersOf({ backlog: ".rauf", itemId: id, runId: "earlier" });
    const seconds = Math.floor(Date.parse(completedAt ?? "") / 1000);
    return [
      `commit refs/heads/bench\ncommitter Test <test@example.com> ${seconds} +0000\n`,
      data(`feat: ${title}\n\nSummary: ${prose(60)}\n\n${trailers}\n`),
      index === 0 ? "from refs/heads/bench^0\n" : "",
      ...["ts", "test.ts"].map(
        (ending) => `M 100644 inline src/${index % 100}/${id}.${ending}\n${data(title)}`,
      ),
    ].join("");
  });
  sandbox.write("../commits", commits.join(""));
  const exit = await sandbox.start(["sh", "-c", "git fast-import --quiet < ../commits"]).exit;
  check(exit.code === 0, exit.output());
  sandbox.git("reset", "--quiet", "--hard");
  sandbox.git("gc", "--quiet");
}

function lengthenLog(sandbox: Sandbox, items: Item[]): void {
  const real = eventsOf(sandbox);
  const isOfLanded = (event: LoopEvent) => "itemId" in event && event.itemId === LANDED;
  const model = real.filter(isOfLanded);
  const start = real.findIndex(isOfLanded);
  const { timestamp, projectPath, schemaVersion } = real[start] ?? {};
  const descriptor = openSync(sandbox.path(".rauf/events.ndjson"), "w");
  let [seq, written] = [0, 0];
  function write(events: (EventBody | LoopEvent)[]): void {
    const lines = events.map((event) =>
      JSON.stringify({ timestamp, projectPath, schemaVersion, ...event, seq: seq++ }),
    );
    written += writeSync(descriptor, `${lines.join("\n")}\n`);
  }

  write(real.slice(0, start));
  const exited = model.findIndex(({ type }) => type === "llm_exited");
  for (const [index, { id: itemId, title }] of items.entries()) {
    const copy = model.map((event) => ({ ...event, itemId, ...("title" in event && { title }) }));
    write(copy.slice(0, exited));
    while (written < (LOG_BYTES * (index + 1)) / items.length) write(toolCall(itemId));
    write(copy.slice(exited));
  }
  write(real.slice(start));
  closeSync(descriptor);
}

function toolCall(itemId: string): EventBody[] {
  const tool = { type: "llm_tool_activity", itemId, toolName: "Bash" } as const;
  return [
    { ...tool, phase: "start", detail: "npm test -- src/settings.test.ts" },
    { ...tool, phase: "end" },
    { type: "llm_token_update", itemId, inputTokens: 48_000, outputTokens: 1200 },
  ];
}

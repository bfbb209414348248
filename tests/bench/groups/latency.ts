import { setTimeout as delay } from "node:timers/promises";
import { resolvePaths } from "../../../services/store/paths.ts";
import { sendControl } from "../../../services/run/send-control.ts";
import { check } from "../support/check.ts";
import { startDashboard } from "../support/dashboard.ts";
import { figure, repeat, time } from "../support/figures.ts";
import { against, type Group, type Row } from "../support/group.ts";
import { checkLanded, eventsOf, rauf, writeBacklog } from "../support/rauf.ts";
import { createProject } from "../support/runner.ts";
import { until } from "../support/sandbox.ts";
import { idOf, itemOf, tasksOf } from "../support/tasks.ts";

export const latency: Group = {
  title: "Latency",
  async *measure({ runs = 21 }) {
    yield rowOf("A live loop acknowledges ANSWER", await acknowledgements(runs), 200);
    yield rowOf("An event reaches the dashboard's stream", await streamDelays(runs), 250);
  },
};

/** These targets are promises about every time, so the slowest counts. */
function rowOf(what: string, durations: number[], limit: number): Row {
  const slowest = Math.max(...durations);
  return {
    What: what,
    rauf: figure(durations),
    Slowest: time(slowest),
    ...against(time(limit), slowest <= limit),
  };
}

/** Answers blocked items while the agent works on another, through the service behind every verb. */
async function acknowledgements(runs: number): Promise<number[]> {
  const tasks = tasksOf(runs + 1, (index) => ({ ms: index === 0 ? 600_000 : 0, bytes: 4000 }));
  await using sandbox = await createProject(rauf, { tasks });
  const question = { status: "blocked", needsHuman: true, blockedReason: "Which?" } as const;
  const items = tasks.map((task) => ({ ...itemOf(task), ...(task.ms === 0 && question) }));
  writeBacklog(sandbox, items);
  sandbox.start(rauf.command({ tasks }));
  await until("the agent to start", () => eventsOf(sandbox, "llm_spawned").length > 0);
  const paths = resolvePaths(sandbox.dir);
  return await repeat(runs, async (run) => {
    await delay(pauseOf(run));
    const begun = performance.now();
    const { live } = await sendControl(paths, {
      type: "ANSWER",
      itemId: idOf(run + 2),
      text: "This",
    });
    check(live, "No live loop took the answer.");
    return performance.now() - begun;
  });
}

/** From the timestamp of each agent's exit, which ends a quiet spell, to the stream's next message. */
async function streamDelays(runs: number): Promise<number[]> {
  const tasks = tasksOf(runs, (index) => ({ ms: 300 + pauseOf(index), bytes: 4000 }));
  await using sandbox = await createProject(rauf, { tasks });
  await using server = await startDashboard(sandbox);
  const { body } = await server.get("changes");
  check(body !== null, "The stream has no body.");
  const arrivals: number[] = [];
  const hangUp = new AbortController();
  function record(message: string): void {
    if (message.includes("run")) arrivals.push(Date.now());
  }
  const listening = body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: record }), { signal: hangUp.signal })
    .catch(() => {});
  await sandbox.start(rauf.command({ tasks })).exit;
  await delay(500);
  hangUp.abort();
  await listening;
  checkLanded(sandbox, tasks);
  return eventsOf(sandbox, "llm_exited").map(({ timestamp }) => {
    const written = Date.parse(timestamp);
    const arrival = arrivals.find((at) => at > written);
    check(arrival !== undefined, "An event never reached the stream.");
    return arrival - written;
  });
}

/** Uneven, so that the runs do not fall into step with a poll. */
function pauseOf(run: number): number {
  return (run * 37) % 130;
}

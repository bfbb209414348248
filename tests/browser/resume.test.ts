import { setTimeout as delay } from "node:timers/promises";
import { expect, test } from "vitest";
import { item, until } from "../support/project.ts";
import { createClaudeProject } from "../support/scripted-claude.ts";
import { serveDashboard } from "../support/server.ts";

interface Case {
  /** What the agent does at its first start. Later ones finish their items. */
  first?: string;
  flags?: string[];
  /** Takes the run, which has reached the state, to a further one. */
  next?: (project: any, run: any) => unknown;
  /** The loop's state, if it is not the case's name. */
  state?: string;
  /** What RESUME leads to for the deferred item. It stays blocked if RESUME is refused. */
  deferred?: string;
}

const inState = (project: any, state: string) =>
  until(
    () =>
      project.events("state_changed").findLast(({ machine }) => machine === "loop")?.to === state,
  );
const WORKS = "mark begun; await go";

const CASES: Record<string, Case> = {
  idle: {},
  "running.working": { first: WORKS, deferred: "blocked" },
  "running.backing_off": { first: 'fail "API Error: 529 overloaded"' },
  sleeping_limit: { first: "limit five_hour 3600" },
  "reviewing.reading": { flags: ["--review"], deferred: "blocked" },
  stopping: {
    first: WORKS,
    state: "running.working",
    async next(project) {
      project.start(["loop", "stop"]);
      await inState(project, "stopping.draining");
    },
  },
  crashed: {
    first: WORKS,
    state: "running.working",
    next: (_project, run) => run.child.kill("SIGKILL") && run.finished,
  },
  paused: {
    first: WORKS,
    state: "running.working",
    next: (project) => project.rauf("loop", "stop", "--now"),
  },
  complete: {},
  paused_human: { first: 'say "RAUF_NEEDS_HUMAN: Which?"' },
  paused_usage_limit: { first: "limit five_hour 3600", flags: ["--no-sleep"] },
  weekly_limit: { first: "limit seven_day 90000" },
  limit_reached: { first: 'say "no signal"', flags: ["--iterations", "1"] },
  error: { first: 'fail "Not logged in · Please run /login"' },
};

/** Brings a new loop to the state, resumes it in one way, and says how all ends. */
async function outcome(name: string, by: "page" | "command") {
  const { first = ":", flags = [], state = name, next } = CASES[name];
  const project = createClaudeProject(
    `if once first; then ${first}; fi
    if [ $ID = review ]; then await go; say RAUF_DONE; fi; echo x > $ID.txt; say RAUF_DONE`,
    {
      items: [item("001"), item("002", { status: "blocked", deferred: true })],
      options: { backoffSeconds: 200 },
    },
  );
  const server = by === "page" ? await serveDashboard(project) : undefined;
  if (name !== "idle") {
    const run = project.start(["loop", "run", ".", ...flags]);
    await inState(project, state);
    if (first === WORKS) await project.marked("begun");
    await next?.(project, run);
    if (!/\.|sleeping/.test(state)) await run.finished;
  }

  const resumed = server
    ? server.api("control", {}, { type: "RESUME" }).then((reply) => reply.json().error?.code)
    : project.rauf("resume", "--detached", "--json").then((reply) => reply.json().error?.code);
  // RESUME waits for a run that is stopping. Should it come after the stop, all ends the same.
  await (name === "stopping" ? Promise.race([resumed, delay(2000)]) : resumed);
  project.mark("go");
  const refusal = await resumed;
  await until(() => !project.exists(".rauf/.loop.lock"));
  const { status } = project.state();
  return { refusal, status, items: project.statuses(), spawns: project.spawns() };
}

test.for(Object.keys(CASES))(
  "in %s, the page's RESUME does what rauf resume does",
  async (name) => {
    const [byPage, byCommand] = await Promise.all([
      outcome(name, "page"),
      outcome(name, "command"),
    ]);
    expect(byPage).toEqual(byCommand);
    expect(byPage.items["002"]).toBe(CASES[name].deferred ?? "done");
  },
);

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
  refused?: true;
}

const inState = (project: any, state: string) =>
  until(
    () =>
      project.events("state_changed").findLast(({ machine }) => machine === "loop")?.to === state,
  );
const WORKS = "mark begun; await go";

const CASES: Record<string, Case> = {
  idle: {},
  "running.working": { first: WORKS, refused: true },
  "running.backing_off": { first: 'fail "API Error: 529 overloaded"' },
  sleeping_limit: { first: "limit five_hour 3600" },
  "reviewing.reading": { flags: ["--review"], refused: true },
  // Its item outlasts the five seconds after which any other verb gives up.
  stopping: {
    first: "mark begun; await stopped; sleep 8",
    state: "running.working",
    async next(project) {
      await project.marked("begun");
      project.start(["loop", "stop"]);
      await inState(project, "stopping.draining");
      project.mark("stopped");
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

  const reply = await (server
    ? server.api("control", {}, { type: "RESUME" })
    : project.rauf("resume", "--detached", "--json"));
  const refusal = reply.json().error?.code;
  project.mark("go");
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
    const refused = CASES[name].refused;
    expect([byPage.refusal, byPage.items["002"]]).toEqual(
      refused ? ["LOCK_CONFLICT", "blocked"] : [undefined, "done"],
    );
  },
);

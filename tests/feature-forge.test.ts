import { expect, test } from "vitest";
import { createProject, finding, item, parseLines } from "./support/project.ts";

test("a pipeline drives a feature's backlog through the contract alone", async () => {
  const items = [
    item("001", { specReferences: ["specs/x/PRD.md"] }),
    item("002", { dependsOn: ["001"] }),
    item("003"),
    item("004", { dependsOn: ["002", "003"] }),
  ];
  const project = createProject({
    files: {
      "specs/x/backlog.json": { project: "x", description: "", items },
      "specs/x/PRD.md": "# X\n",
    },
    agent: `case $ID$N in
      0021) echo "RAUF_NEEDS_HUMAN:Which database?";;
      0031) echo "RAUF_BLOCKED:No API key";;
      review*) echo 'RAUF_REVIEW:${JSON.stringify({ items: [finding], summary: "One bug" })}';;
      *) [ $ID != 004 ] || await go; echo "$FORGE_INTERACTION" > "$ID.txt"; echo RAUF_DONE;;
    esac`,
  });
  const rauf = (verb: string, ...rest: string[]) =>
    project.rauf(...verb.split(" "), ".", ...rest, "--backlog", "specs/x");
  const json = async (verb: string, ...rest: string[]) => {
    const result = await rauf(verb, ...rest, "--json");
    return { code: result.code, ...result.json() };
  };

  expect((await project.rauf("version", "--json")).json().version).toMatch(/^[1-9]\d*\.\d+\.\d+/);
  const { agents } = (await project.rauf("agents", "--json")).json();
  expect(agents).toContainEqual(expect.objectContaining({ id: "claude-cli", available: false }));
  expect(await json("backlog validate", "--specs-dir", "specs")).toEqual({
    code: 0,
    valid: true,
    findings: [],
  });

  const run = await rauf("loop run", "--iterations", "8", "--review", "--ndjson");
  const events = parseLines(run.stdout);
  const result = events.pop();
  expect(run.code).toBe(3);
  expect(events.map(({ seq }) => seq)).toEqual([...events.keys()]);
  expect(events[0]).toMatchObject({
    type: "loop_started",
    maxIterations: 8,
    projectPath: project.dir,
  });
  expect(events.at(-1).type).toBe("loop_completed");
  expect(result).toEqual({
    completedCount: 2,
    blockedCount: 1,
    needsHumanCount: 1,
    cancelled: false,
    reviewItemsCreated: 1,
    reviewSummary: "One bug",
  });
  expect(await json("status")).toMatchObject({
    code: 3,
    loopState: "PAUSED_HUMAN",
    statusSchemaVersion: "1",
    health: null,
    backlogSummary: { done: 2, blocked: 2, needsHuman: 1, pending: 1, total: 5 },
  });

  expect(await json("backlog answer", "002", "Postgres")).toEqual({
    code: 0,
    answered: "002",
    status: "pending",
  });
  expect(await json("backlog unblock")).toMatchObject({ unblockedCount: 1, unblockedIds: ["003"] });
  expect(await json("loop run", "--detached")).toMatchObject({ code: 0, data: { started: true } });

  const heard = [];
  let reply = { nextSeq: events.length, runId: events[0].timestamp };
  do {
    // The last item waits to be let go, so this one call must time out.
    const timeout = heard.length === 2 ? "50ms" : "30s";
    reply = await json(
      "loop wait",
      "--since-seq",
      `${reply.nextSeq}`,
      "--run-id",
      reply.runId,
      "--timeout",
      timeout,
    );
    heard.push([
      reply.code,
      reply.event?.itemId ?? reply.event?.type ?? reply.loopState,
      reply.runChanged,
    ]);
    if (reply.timedOut) project.mark("go");
  } while (!reply.terminal && heard.length < 10);
  expect(heard).toEqual([
    [0, "002", true],
    [0, "003", false],
    [10, "RUNNING", false],
    [0, "004", false],
    [0, "loop_completed", false],
    [11, "COMPLETE", false],
  ]);
  expect(reply.progress).toEqual({ done: 5, total: 5 });
  expect(project.prompt("002", 2)).toContain("Postgres");
  expect(project.read("004.txt")).toBe("non-interactive\n");
  expect([project.git("status", "--porcelain"), project.statuses()]).toEqual([
    "",
    { "001": "pending" },
  ]);
});

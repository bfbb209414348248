import { expect, test } from "vitest";
import { resolvePaths } from "../../services/store/paths.ts";
import { writeSeenPullRequests } from "../../services/store/pull-requests.ts";
import { attempt, completed, eventLog, landing, started } from "../support/events.ts";
import { createProject, item, until } from "../support/project.ts";
import { createClaudeProject } from "../support/scripted-claude.ts";
import { serve, serveDashboard } from "../support/server.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();
const containing = (text: string) => expect.stringContaining(text);

test("the page shows a run's warnings, and says which limit ended it", async () => {
  const project = createClaudeProject("say RAUF_DONE", {
    items: [item("001"), item("002")],
    verify: "",
  });
  await project.run("--iterations", "1", "--max-cost", "5");
  const server = await serveDashboard(project);
  const page = await open(server.link());
  await page.texts(".loop-state").toEqual(["Limit Reached"]);
  for (const text of [/iterations/, /no verify command/i, /max-cost cannot/]) {
    await page.texts(".callout").toContainEqual(expect.stringMatching(text));
  }
  await page.goto(server.url);
  await page.texts(".card .trouble").toEqual([containing("iterations")]);
});

test("with all blocked there is no green Complete, and Start leaves the last run as it is", async () => {
  const project = createClaudeProject('say "RAUF_BLOCKED: No"', {
    options: { parallel: 3, maxCost: 12.5, maxIterations: 7 },
  });
  await project.run();
  const before = [project.read(".rauf/state.json"), project.read(".rauf/events.ndjson")];
  const page = await open((await serveDashboard(project)).link());
  await page.texts(".loop-state.warning").toEqual(["Ended, 1 blocked"]);
  await page.press("Start");
  const values = () =>
    Promise.all(
      ["Agents at once", "Cost limit", "Iterations"].map((name) =>
        page.getByLabel(name).inputValue(),
      ),
    );
  await expect.poll(values).toEqual(["3", "12.5", "7"]);
  await page.press("Start the run");
  await page.texts("[role=alert]").toEqual([containing("No item can run")]);
  expect([project.read(".rauf/state.json"), project.read(".rauf/events.ndjson")]).toEqual(before);

  await project.rauf("backlog", "unblock", ".", "001");
  await page.texts("[role=alert]").toEqual([]);
});

test("a run that is answered next morning has one duration everywhere, and a cost of its own", async () => {
  const project = createProject({ agent: 'echo "RAUF_NEEDS_HUMAN: Which?"' });
  await project.run();
  const night = attempt("001", { type: "needs_human", reason: "Which?" });
  night[2].timestamp = "2026-01-01T22:10:01Z";
  const ending = { ...completed(0), needsHumanCount: 1, timestamp: "2026-01-01T22:10:02Z" };
  project.write(
    ".rauf/events.ndjson",
    eventLog("2026-01-01T22:00:00Z", [started, ...night, ending]),
  );
  await project.rauf("backlog", "answer", ".", "001", "This one");

  const page = await open((await serveDashboard(project)).link({ tab: "timeline" }));
  await page.texts(".run .worked").toEqual(["10m 00s"]);
  await page.texts(".attempt-list small").toContain("$1.00 · 10m 00s");
  for (const verb of ["status", "report"]) {
    expect((await project.rauf(verb)).stdout.split("\n")[0]).toContain("· 10m 00s");
  }

  project.setAgent("echo x > x.txt; echo RAUF_DONE");
  await page.press("Resume");
  await page.texts(".loop-state").toEqual(["Complete"]);
  await page.texts(".facts.backlog").toEqual([containing("and $1.00 over 2 runs")]);
  await page.texts(".facts.run").toEqual([expect.stringMatching(/^This run[^$]*$/)]);
});

test("a killed runner's item does not read Running, and its end is unknown", async () => {
  const project = createProject({ agent: "mark begun; await never" });
  const server = await serveDashboard(project);
  const page = await open(server.link());
  const run = project.start(["loop", "run", "."]);
  await project.marked("begun");
  await page.texts(".row .badge").toEqual(["Running"]);
  run.child.kill("SIGKILL");
  await page.texts(".row .badge").toEqual(["Interrupted"]);
  await page.texts(".run .worked").toEqual([expect.stringMatching(/^at least /)]);
  const worked = await page.locator(".run .worked").textContent();
  await page.getByRole("link", { name: "Timeline" }).click();
  await page.texts(".attempt-list small").toEqual([`${worked}, end unknown`]);
  expect((await project.rauf("report")).stdout).toContain(worked);
  expect((await project.rauf("status")).stdout).toContain("at least");
});

test.for(["1", "2"])(
  "a failed verify is marked and can be found, with %s at once",
  async (count) => {
    const project = createProject({
      items: [item("001"), item("002")],
      agent: 'echo "$ID-$N" > "$ID.txt"; echo RAUF_DONE',
      verify: 'if grep -qs 002-1 002.txt; then echo "expected 2, got 3"; exit 1; fi',
    });
    await project.run(...(count === "1" ? [] : ["--parallel", count]));
    const server = await serve(project, "inspect");
    const page = await open(server.link({ tab: "timeline" }));
    await page.locator(".bar.retried:has(.failed)").click();
    await page.texts(".output.verify").toEqual([containing("expected 2, got 3")]);
    await page.texts(".history .failure[aria-current=true] code").toEqual(["002"]);

    await page.press("End");
    await page.texts(".output.verify").toEqual([]);
    await page.getByRole("button", { name: "Failed verifies" }).click();
    await page.locator(".history > div button").first().click();
    await page.texts(".output.verify").toEqual([containing("expected 2, got 3")]);
  },
);

test("the page, the position and the heading belong to the chosen run, also after a reload", async () => {
  const project = createProject();
  const ids = Array.from({ length: 130 }, (_, index) => `a${index}`);
  const moves = (itemId: string, count: number) =>
    Array.from({ length: count }, () => {
      return {
        type: "state_changed",
        machine: "item",
        itemId,
        from: "",
        to: "landing",
        trigger: "",
      };
    });
  const earlier = [started, ...landing("old"), ...moves("old", 5), completed()];
  project.write(".rauf/runs/1.ndjson", eventLog("2026-01-01T00:00:00Z", earlier));
  const latest = [started, ...ids.flatMap(landing), ...moves("a1", 9), completed()];
  project.write(".rauf/events.ndjson", eventLog("2026-01-02T00:00:00Z", latest));
  const page = await open((await serve(project, "inspect")).link({ tab: "timeline" }));

  await page.press("30 earlier");
  await page.texts(".bar").toContain("a0");
  await page.getByLabel("Run", { exact: true }).selectOption("1");
  await page.texts(".bar").toEqual(["old"]);
  await page
    .texts(".facts.run")
    .toEqual([expect.stringMatching(/^Run of .*1 item landed2s\$1\.00/)]);

  await page.getByRole("link", { name: "Inspector" }).click();
  await page.getByRole("slider").fill("2");
  await page.texts(".position").toEqual(["2 / 5"]);
  await page.reload();
  await page.texts(".position").toEqual(["2 / 5"]);
  await page.getByLabel("Run", { exact: true }).selectOption("");
  await page.texts(".position").toEqual(["9 / 9"]);
  await page.texts(".run .cost").toEqual(["$130.00"]);
});

test("the home page shows the question of a project's second backlog", async () => {
  const asking = item("001", { status: "blocked", needsHuman: true, blockedReason: "Which?" });
  const files = {
    "specs/auth/backlog.json": { project: "auth", description: "", items: [asking] },
  };
  const page = await open((await serveDashboard(createProject({ files }))).url);
  await page.texts(".card:has(.dot.warning) h3").toEqual(["project specs/auth"]);
  await page.getByText("1 open question").click();
  await page.texts(".question p").toEqual(["Which?"]);
});

test("the branch's pull request appears when it is opened", async () => {
  const project = createProject();
  const page = await open((await serve(project, "inspect")).link());
  await page.texts(".row .badge").toEqual(["Pending"]);
  const seen = {
    url: "https://example.com/pull/7",
    state: "draft",
    seenAt: "2026-01-01T00:00:00Z",
  };
  writeSeenPullRequests(resolvePaths(project.dir), [
    { ...seen, branch: "main", number: 7 },
    { ...seen, branch: "other", number: 8 },
  ]);
  await page.texts(".pull-request").toEqual([containing("#7, draft")]);
  expect(await page.locator(".pull-request").getAttribute("href")).toBe(seen.url);
});

test("a back-off shows its reason and the time of the next try", async () => {
  const project = createProject({
    agent: 'echo "API Error: 529 overloaded" >&2; exit 1',
    options: { backoffSeconds: 200 },
  });
  const page = await open((await serveDashboard(project)).link());
  project.start(["loop", "run", "."]);
  const wait = await until(() => project.events("backoff_start")[0]);
  const time = new Date(wait.until).toTimeString().slice(0, 5);
  await page.texts(".wait").toEqual([containing(time)]);
  await page.texts(".wait").toEqual([containing(wait.reason)]);
});

test("the page shows the sandbox's state, the merge queue, an eager item and the checks' notes", async () => {
  const project = createProject({
    items: [item("001"), item("002", { dependsOn: ["001"] })],
    agent: "if [ $ID = 001 ]; then echo x > 001.txt; else await go; fi; echo RAUF_DONE",
    verify: 'until [ -e "$SCRATCH/go" ]; do sleep 0.02; done',
    options: { eager: true },
  });
  const page = await open((await serveDashboard(project)).link());
  const run = project.start(["loop", "run", "."]);
  await page.texts(".merge-queue .chip").toEqual(["001 verifying"]);
  await page.texts(".worker").toContainEqual(expect.stringMatching(/^002.*builds on 001/));
  const { active, message } = project.events("loop_started")[0].sandbox;
  await page.texts(".sandbox").toEqual([(active ? "Sandboxed" : "No sandbox") + message]);

  project.mark("go");
  await run.finished;
  const { notes } = project.events("item_completed")[1];
  expect(notes).toHaveLength(1);
  await page.locator(".row").last().click();
  await page.texts(".overview .callout").toEqual(notes);
});

import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { findArrow } from "../../cli/dashboard/inspector/find-arrow.ts";
import { layOutChart } from "../../scripts/page/chart-layout.ts";
import { itemMachine, loopMachine, queueMachine } from "../../services/run/charts.ts";
import { createProject, item } from "../support/project.ts";
import { serve } from "../support/server.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();
const MACHINES = { loop: loopMachine, item: itemMachine, queue: queueMachine };
const lit = (chart: string) => `.chart.${chart} .state.active .name`;

test("under --inspect, each item's state lights as it changes, with its whole context and event", async () => {
  const project = createProject({
    items: [item("001"), item("002")],
    agent: 'await "go-$ID"; echo x > "$ID.txt"; echo RAUF_DONE',
    verify: 'until [ -e "$SCRATCH/verified" ]; do sleep 0.02; done',
  });
  const run = await serve(project, "loop", "run", ".", "--parallel", "2", "--inspect");
  const page = await open(run.url);
  await page.texts(lit("loop")).toEqual(["running", "working"]);
  await page.texts(lit("item")).toEqual(["attempting", "executing"]);
  await page.texts(".tag").toEqual(["×2"]);

  project.mark("go-002");
  await page.texts(lit("item")).toEqual(["attempting", "executing", "checking", "verifying"]);
  await page.texts(".tag").toEqual(["001", "002"]);
  await page.press("002 verifying");
  await page.texts(".arrow.focus .event").toEqual(["VERIFY"]);
  // The event log has neither of these.
  await page.texts(".output.event").toEqual([expect.stringContaining("commit:")]);
  await page.texts(".output.context").toEqual([expect.stringContaining('title: "Item 002"')]);

  await page.texts(lit("queue")).toEqual(["waiting"]);
  await page.texts(".queued").toEqual(["002 verifying"]);
  await page.press("waiting");
  await page.texts(".output.context").toEqual([expect.stringMatching(/"002".*"verifying"/s)]);

  project.mark("go-001");
  project.mark("verified");
  expect((await run.finished).code).toBe(0);
  await page.texts(lit("loop")).toEqual(["complete"]);
  await page.texts(".connection").toEqual([expect.stringContaining("The server has closed")]);
  expect(await page.getByRole("slider").isDisabled()).toBe(true);
  expect(await page.getByRole("button", { name: "RESUME" }).isDisabled()).toBe(true);
  await page.getByRole("link", { name: "Timeline" }).click();
  await page.texts("[role=alert]").toEqual([expect.stringContaining("without the server")]);
});

test("the slider replays an ended run, and each of its transitions has an arrow", async () => {
  const project = createProject({
    items: [item("001"), item("002"), item("003")],
    agent: `echo "$N" > "$ID.txt"
      case $ID$N in 0011) ;; 002*) echo "RAUF_BLOCKED: No";; *) echo RAUF_DONE;; esac`,
    verify: "test ! -e 003.txt",
  });
  await project.run();
  const transitions = project.events("state_changed");
  const charts: any = {};
  for (const [name, machine] of Object.entries(MACHINES)) charts[name] = await layOutChart(machine);
  expect(
    transitions.filter(
      (step) => step.from && step.from !== step.to && !findArrow(charts[step.machine], step),
    ),
  ).toEqual([]);

  const page = await open((await serve(project, "inspect")).url);
  await page.texts(".position").toEqual([`${transitions.length} / ${transitions.length}`]);
  const retry = transitions.findIndex(({ to }) => to === "retrying");
  await page.getByRole("slider").fill(String(retry + 1));
  await page.texts(lit("item")).toEqual(["retrying"]);
  await page.press("Step back");
  await page.texts(lit("item")).toEqual(["failed"]);
  await page.texts(".output.event").toEqual([expect.stringContaining("always")]);
  await page.press("End");
  await page.texts(lit("loop")).toEqual(["complete"]);
  await page.texts(lit("item")).toEqual([]);
});

test("the buttons send CANCEL, RESUME and ANSWER to a loop in another process", async () => {
  const project = createProject({
    items: [item("001"), item("002")],
    agent: `case $ID$N in 0011) echo "RAUF_NEEDS_HUMAN: Which port?"; exit;; 002*) await go;; esac
      echo x > "$ID.txt"; echo RAUF_DONE`,
  });
  const run = project.start(["loop", "run", "."]);
  const page = await open((await serve(project, "inspect")).url);
  await page.texts(".machine .chip").toContain("002 executing");

  await page.press("CANCEL");
  await page.press("End the agents now");
  await run.finished;
  await page.texts(lit("loop")).toEqual([expect.stringMatching(/^paused/)]);
  expect(project.events().at(-1).type).toBe("loop_cancelled");

  await page.press("RESUME");
  await page.texts(".machine .chip").toContain("002 executing");
  await page.press("ANSWER");
  await page.getByLabel("Answer").fill("8080");
  await page.press("Answer");
  await page.texts(".question").toEqual([]);
  project.mark("go");
  await page.texts(lit("loop")).toEqual(["complete"]);
  expect(project.prompt("001", 2)).toContain("8080");
});

test("every state is drawn, no label overlaps another or a state, and the page is small", async () => {
  const server = await serve(createProject(), "inspect");
  const page = await open(server.url);
  for (const [name, machine] of Object.entries(MACHINES)) {
    const keys = (state: any): string[] =>
      Object.values<any>(state.states).flatMap((child) => [child.key, ...keys(child)]);
    await page.texts(`.chart.${name} .name`).toEqual(keys(machine.root));
  }

  const overlaps = await page.evaluate(() => {
    const labels = [...document.querySelectorAll(".chart .event, .chart .compound .name")];
    const shapes = [...labels, ...document.querySelectorAll(".state:is(.atomic, .final) rect")];
    // A line's box is a little taller than its letters.
    const overlap = (a: DOMRect, b: DOMRect) =>
      a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    const pairs = shapes.flatMap((a, index) => shapes.slice(0, index).map((b) => [a, b]));
    return pairs
      .filter(([a, b]) => a.closest(".chart") === b.closest(".chart"))
      .filter(([a, b]) => overlap(a.getBoundingClientRect(), b.getBoundingClientRect()))
      .map((pair) => pair.map((shape) => shape.parentElement?.textContent));
  });
  expect(overlaps).toEqual([]);
  await page.getByTitle("Enlarge the chart: Item").click();
  await page.texts(".machine h2").toEqual(["Item"]);

  const files = await page.evaluate(() =>
    performance.getEntriesByType("resource").map(({ name }) => name),
  );
  const paths = [
    "/",
    ...files.map((file) => new URL(file).pathname).filter((file) => !file.startsWith("/api/")),
  ];
  const replies = await Promise.all(paths.map((file) => server.request(file)));
  expect(paths).toContain("/page.js");
  expect(replies.reduce((sum, { text }) => sum + gzipSync(text).length, 0)).toBeLessThan(150_000);
});

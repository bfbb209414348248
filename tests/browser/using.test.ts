import { expect, test } from "vitest";
import { attempt, eventLog, started } from "../support/events.ts";
import { createProject, item } from "../support/project.ts";
import { serve } from "../support/server.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();
const blocked = (id: string, fields = {}) =>
  item(id, { status: "blocked", blockedReason: "Why", ...fields });

test("every file of a commit is listed with its true counts, and a large one is folded", async () => {
  const project = createProject({
    files: { "old name.txt": "one\ntwo\nthree\n" },
    agent: `awk 'BEGIN { for (i = 0; i < 60000; i++) print "a line of the lock file, number " i }' > a.lock
      mkdir "my b"; echo source > "my b/z file.js"; mv "old name.txt" "new name.txt"; echo RAUF_DONE`,
  });
  await project.run();
  const page = await open((await serve(project, "inspect")).link({ item: "001" }));
  await page.press("Diff");
  await page
    .texts(".diff summary")
    .toEqual(["a.lock+60,000−0", "my b/z file.js+1−0", "old name.txt → new name.txt+0−0"]);
  await page.texts(".diff .added").toEqual(["+source"]);
  await page.getByText("a.lock").click();
  await page.texts(".diff .hint").toEqual([expect.stringContaining("too long")]);
});

test("a half-typed answer, search or form outlives a change of tab and Escape", async () => {
  const project = createProject({ items: [blocked("001", { needsHuman: true })] });
  const page = await open((await serve(project, "inspect")).link());
  await page.getByLabel("Answer").fill("Postg");
  await page.getByLabel("Search").fill("Ite");
  await page.keyboard.press("Escape");
  await page.press("Add item");
  await page.getByLabel("Description").fill("Half a sent");
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Graph" }).click();
  await page.texts(".node code").toEqual(["001"]);
  await page.getByRole("link", { name: "Backlog" }).click();
  expect(await page.getByLabel("Answer").inputValue()).toBe("Postg");
  expect(await page.getByLabel("Search").inputValue()).toBe("Ite");
  await page.press("Add item");
  expect(await page.getByLabel("Description").inputValue()).toBe("Half a sent");
  await page.press("Discard");
  await page.press("Add item");
  expect(await page.getByLabel("Description").inputValue()).toBe("");
});

test("a double click, a blank title and a broken backlog leave no false message", async () => {
  const project = createProject({ items: [blocked("001")] });
  const page = await open((await serve(project, "inspect")).link({ item: "001" }));
  const unblocks: string[] = [];
  page.on("request", (request) => request.url().includes("/unblock") && unblocks.push("sent"));
  await page.getByRole("button", { name: "Unblock" }).dblclick();
  await page.texts(".row .badge").toEqual(["Pending"]);
  await page.press("Close");
  expect(unblocks).toHaveLength(1);

  await page.press("Add item");
  await page.getByLabel("Title").fill("  ");
  await page.press("Add");
  await page.texts("[role=alert]").toEqual(["Give the item a title."]);
  await page.getByLabel("Title").fill("T");
  await page.texts("[role=alert]").toEqual([]);

  const backlog = project.read(".rauf/backlog.json");
  project.write(".rauf/backlog.json", "{");
  await page.texts("[role=alert]").toEqual([expect.stringContaining("backlog.json")]);
  expect(await page.locator("main").textContent()).not.toMatch(/No items|0 of 0/);
  project.write(".rauf/backlog.json", backlog);
  await page.texts("[role=alert]").toEqual([]);
  await page.texts(".row .badge").toEqual(["Pending"]);
});

test("without a mouse, the timeline's facts are there, outcomes differ, and a sheet returns the focus", async () => {
  const id = "auth-refresh-tokens";
  const project = createProject({ items: [blocked(id), blocked("002", { deferred: true })] });
  const events = [
    started,
    ...attempt(id, { type: "item_retried", attempt: 1, maxRetries: 3, reason: "Verify failed." }),
    ...attempt(id, { type: "item_blocked", reason: "No key." }),
    ...attempt("002", { type: "item_blocked", reason: "No signal.", deferred: true }),
  ];
  project.write(".rauf/events.ndjson", eventLog("2026-01-01T00:00:00Z", events));
  const page = await open((await serve(project, "inspect")).link({ tab: "timeline" }));
  await page.texts(".attempt-list .badge").toEqual(["Retried", "Blocked", "Deferred"]);
  expect(await page.locator(".attempt-list > div").nth(1).innerText()).toMatch(
    /auth-refresh-tokens.*No key\..*\$1\.00 · 2s/s,
  );
  const looks = await page
    .locator(".bar")
    .evaluateAll((bars) => bars.map((bar) => getComputedStyle(bar).background));
  expect(new Set(looks).size).toBe(3);

  const link = page.locator(".attempt-list a").last();
  for (const close of [
    () => page.keyboard.press("Escape"),
    () => page.getByTitle("Close").press("Enter"),
  ]) {
    await link.press("Enter");
    await page.texts(".sheet h2 code").toEqual(["002"]);
    await close();
    await expect.poll(() => link.evaluate((it) => it === document.activeElement)).toBe(true);
  }
});

test("at 1280 by 800 the active states are in view at every transition, with their item's id", async () => {
  const project = createProject({ items: [item("auth-tokens")] });
  await project.run();
  const server = await serve(project, "inspect");
  const page = await open(server.url, { viewport: { width: 1280, height: 800 } });
  const transitions = project.events("state_changed");
  for (const [index, { machine, to }] of transitions.entries()) {
    await page.getByRole("slider").fill(String(index + 1));
    const state = page.locator(`.chart.${machine} .focus[data-state="${to}"] rect`);
    const visible = (box: Element) => {
      const { top, bottom, left, right } = box.getBoundingClientRect();
      const view = box.closest(".chart-viewport")!.getBoundingClientRect();
      const within = top >= view.top && bottom <= Math.min(innerHeight, view.bottom);
      return within && left >= view.left && right <= view.right;
    };
    await expect.poll(() => state.evaluate(visible), { message: to }).toBe(true);
    if (machine === "item") await page.texts(".item .tag").toEqual(["auth-tokens"]);
  }
});

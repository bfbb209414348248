import { expect, test } from "vitest";
import { eventLog, landing } from "../support/events.ts";
import { createProject, item } from "../support/project.ts";
import { serveDashboard } from "../support/server.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();

test("a run is started, its question answered, and the item seen to finish", async () => {
  const project = createProject({
    items: [item("001"), item("002", { dependsOn: ["001"] })],
    agent: `if [ $ID$N = 0011 ]; then echo "RAUF_NEEDS_HUMAN: Which database?"; exit; fi
      echo "Working on $ID"; await go; echo "work of $ID" > "$ID.txt"; echo RAUF_DONE`,
    verify: "echo all green",
  });
  const page = await open((await serveDashboard(project)).url);
  await page.locator(".card").click();
  await page.press("Start");
  await page.press("Start the run");
  await page.texts(".loop-state").toEqual(["Needs Human"]);
  await page.texts(".row .badge").toEqual(["Question", "Held up"]);
  await page.texts(".question p").toEqual(["Which database?"]);

  await page.getByLabel("Answer").fill("Postgres");
  await page.press("Answer and resume");
  await page.locator(".worker").click();
  await page.texts(".entry.text").toContainEqual(expect.stringContaining("Working on 001"));
  project.mark("go");
  await page.texts(".row .badge").toEqual(["Done", "Done"]);
  expect(project.prompt("001", 2)).toContain("Postgres");

  await page.press("Verify");
  await page.texts(".sheet .output").toEqual([expect.stringContaining("all green")]);
  await page.press("Diff");
  await page.texts(".diff .added").toEqual(["+work of 001"]);
  await page.press("Close");
  await page.getByRole("link", { name: "Graph" }).click();
  await page.texts(".node.success code").toEqual(["001", "002"]);
  await page.getByRole("link", { name: "Timeline" }).click();
  await page.texts(".bar.success").toEqual(["001", "002"]);
  await page.texts(".loop-state").toEqual(["Complete"]);
});

test("a run is cancelled, and its running item finishes first", async () => {
  const project = createProject({
    items: [item("001"), item("002")],
    agent: 'await go; echo x > "$ID.txt"; echo RAUF_DONE',
  });
  const page = await open((await serveDashboard(project)).link());
  const run = project.start(["loop", "run", "."]);
  await page.texts(".worker .dot").toEqual(["working"]);
  await page.press("Stop");
  await page.press("Let running items finish");
  await page.texts(".callout.info").toEqual([expect.stringContaining("Stopping")]);
  project.mark("go");
  expect((await run.finished).code).toBe(0);
  await page.texts(".loop-state").toEqual(["Paused"]);
  await page.texts(".row .badge").toEqual(["Done", "Pending"]);
});

test("an item is added and edited, and fields that were not touched stay as they are", async () => {
  const acceptanceCriteria = ["Two\nlines"];
  const project = createProject({ items: [item("001", { acceptanceCriteria })] });
  const page = await open((await serveDashboard(project)).link());
  await page.press("Add item");
  await page.getByLabel("Title").fill("Second");
  await page.getByLabel("Type").selectOption("bug");
  await page.getByLabel("Depends on").fill("009");
  await page.press("Add");
  await page.texts("[role=alert]").toEqual([expect.stringContaining("009")]);
  await page.getByLabel("Depends on").fill("001");
  await page.press("Add");

  await page.locator(".row").first().click();
  await page.press("Edit");
  await page.getByLabel("Title").fill("First");
  await page.getByLabel("Priority").selectOption("4");
  await project.rauf("backlog", "edit", ".", "001", "--notes", "Meanwhile");
  await page.texts(".prose").toEqual(["Meanwhile"]);
  expect(await page.getByLabel("Priority").inputValue()).toBe("4");
  await page.press("Save");
  await page.texts(".row .words").toEqual(["First", "Second"]);
  expect(project.items()).toMatchObject([
    { priority: 4, acceptanceCriteria, notes: "Meanwhile" },
    { type: "bug", dependsOn: ["001"] },
  ]);
});

test("HTML and terminal escapes stay text, and nothing is wider than a phone", async () => {
  const html = '<img src=x onerror="document.title=1"><b id=injected>';
  const nasty = `${html}\u001b[31mred\u001b[0m\u001b]0;title\u0007\u202e`;
  const project = createProject({
    items: [item("001", { title: nasty, description: `${nasty}${"x".repeat(300)}` }), item(html)],
    files: { "nasty.txt": `${nasty}\n` },
    agent: `if [ "$ID" != 001 ]; then echo "RAUF_NEEDS_HUMAN: $(cat nasty.txt)"; exit; fi
      cat nasty.txt; cp nasty.txt copy.txt; echo RAUF_DONE`,
    verify: "cat nasty.txt",
  });
  await project.run();
  const server = await serveDashboard(project);
  const page = await open(server.link(), { viewport: { width: 390, height: 844 } });

  async function expectText(selector: string, text = `${html}red`) {
    await page.texts(selector).toContainEqual(expect.stringContaining(text));
    expect(await page.locator("#injected, img[src=x]").count()).toBe(0);
    expect(await page.locator("body").textContent()).not.toMatch(/\[31m|\]0;|\u202e/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  }
  await expectText(".row");
  await expectText(".question p");
  for (const [tab, selector] of Object.entries({
    graph: ".node",
    timeline: ".bar",
    inspector: ".history",
  })) {
    await page.goto(server.link({ tab }));
    await expectText(selector, html);
  }
  await page.goto(server.link({ item: "001" }));
  await expectText(".prose");
  for (const [section, selector] of Object.entries({
    Activity: ".entry",
    Verify: "pre.output:not(:has(*))",
    Diff: ".added",
  })) {
    await page.press(section);
    await expectText(selector);
  }
});

test("the page takes its theme from the config, and stores a change there", async () => {
  const project = createProject();
  await project.rauf("config", "set", "theme", "dark");
  const server = await serveDashboard(project);
  const page = await open(server.url, { colorScheme: "light" });
  const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
  expect(await scheme()).toBe("dark");
  await page.getByTitle("Theme").click();
  await expect
    .poll(() => project.readJson(`${project.home}/.rauf/config.json`).theme)
    .toBe("system");

  await page.goto(server.origin);
  await page.texts("[role=alert]").toEqual([expect.stringContaining("rauf server status")]);
});

test("with 1,000 items and 100,000 events, only a part is drawn and all can be reached", async () => {
  const ids = Array.from({ length: 1000 }, (_, index) => String(index + 1).padStart(4, "0"));
  const project = createProject({
    items: ids.map((id, index) =>
      item(id, { dependsOn: ids.slice(Math.max(0, index - 5), Math.max(0, index - 4)) }),
    ),
  });
  const events = ids.flatMap((itemId) => {
    const move = (to: string) => ({
      type: "state_changed",
      machine: "item",
      itemId,
      from: "landing",
      to,
      trigger: "",
    });
    return [
      ...Array.from({ length: 96 }, () => move("verifying")),
      move("done"),
      ...landing(itemId),
    ];
  });
  project.write(".rauf/events.ndjson", eventLog("2026-01-01T00:00:00Z", events));
  const server = await serveDashboard(project);
  const page = await open(server.link());
  const expectFewElements = async () => expect(await page.locator("*").count()).toBeLessThan(2000);

  await page.texts(".row > code").toContain("0001");
  await expectFewElements();
  await page.getByLabel("Search").fill("1000");
  await page.texts(".row > code").toEqual(["1000"]);

  await page.goto(server.link({ tab: "graph" }));
  await page.texts(".node code").toContain("0001");
  await page.locator(".graph").evaluate((graph) => graph.scrollTo(0, graph.scrollHeight));
  await page.texts(".node code").toContain("1000");
  await expectFewElements();

  await page.goto(server.link({ tab: "timeline" }));
  await page.press("900 earlier");
  await page.texts(".bar").toContain("0900");
  await expectFewElements();

  await page.goto(server.link({ tab: "inspector" }));
  await page.getByRole("slider").fill("48501");
  await page.texts(".machine .chip").toEqual(["0501 verifying"]);
  await expectFewElements();
});

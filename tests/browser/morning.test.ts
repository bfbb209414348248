import { expect, test } from "vitest";
import { createProject, item } from "../support/project.ts";
import { serveDashboard } from "../support/server.ts";
import { useBrowser } from "./browser.ts";

const open = useBrowser();
const agent = 'echo "$ID try $N" > "$ID.txt"; echo RAUF_DONE';

test("the branch's changes are read, and an item is rejected", async () => {
  const project = createProject({
    items: [item("001"), item("002", { dependsOn: ["001"] })],
    agent,
  });
  await project.run();
  const page = await open((await serveDashboard(project)).link());
  await page.press("Changes");
  await page.texts(".diff .added").toEqual(["+001 try 1", "+002 try 1"]);
  await page.press("Close");

  await page.locator(".row").first().click();
  await page.press("Reject");
  await page.texts(".modal .callout").toEqual([expect.stringContaining("and stay: 002")]);
  await page.getByLabel("Reason").fill("Not wanted");
  await page.press("Revert it");
  await page.texts(".row .badge").toEqual(["Rejected", "Done"]);
  await page.texts(".overview .callout").toEqual([expect.stringContaining("Not wanted")]);
  expect([project.exists("001.txt"), project.exists("002.txt")]).toEqual([false, true]);
});

test("an item is reworked, both its changes can be read, and a revert by hand shows", async () => {
  const project = createProject({ agent });
  await project.run();
  const page = await open((await serveDashboard(project)).link({ item: "001" }));
  await page.press("Rework");
  await page.getByLabel("Feedback").fill("Handle an empty list");
  await page.press("Reopen it");
  await page.texts(".row .badge").toEqual(["Pending"]);
  await project.rauf("resume");
  expect(project.prompt("001", 2)).toContain("Handle an empty list");

  await page.press("Diff");
  await page.texts(".diff .added").toEqual(["+001 try 2"]);
  await page.getByLabel("Change", { exact: true }).selectOption({ index: 0 });
  await page.texts(".diff .added").toEqual(["+001 try 1"]);

  project.git("revert", "--no-edit", "HEAD");
  await page.texts(".row .badge").toEqual(["Rejected"]);
});
